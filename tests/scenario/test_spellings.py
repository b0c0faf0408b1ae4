"""A file as people save and type it means what the clean one does."""

import json
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from ruamel.yaml import YAML

import crowdsim


def as_json(text, **style):
    return json.dumps(YAML(typ="safe", pure=True).load(text), **style)


SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "DOS end mark": lambda text: text + "\x1a",
    "blank lines and trailing tabs": lambda text: text.replace("\n", " \t\n\t\n"),
    "tabs after colons": lambda text: text.replace(": ", ":\t"),
    "indented with tabs": lambda text: re.sub("(?m)^ +", lambda spaces: "\t" * (len(spaces[0]) // 2), text),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "pasted with its fence": lambda text: f"```yaml\n{text}```\n",
    "document marks": lambda text: f"---\n{text}...\n",
    "an empty document on each side": lambda text: f"---\n---\n{text}---\n",
    "YAML 1.1, times unquoted": lambda text: "%YAML 1.1\n---\n" + text.replace('"', ""),
    "curly quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text),
    "JSON": lambda text: as_json(text, indent="\t"),
    "JSON with comments": lambda text: "// a ward\n" + as_json(text, indent=2).replace("{\n", "{\n  // to do: x\n"),
    "compact JSON": lambda text: as_json(text, separators=(",", ":"), ensure_ascii=False),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_way_of_saving_changes_nothing(read, ward_text, way):
    clean = ward_text.replace("doctors", "Ärzte")
    assert read(SAVED[way](clean)).resolved() == read(clean).resolved()


@pytest.mark.parametrize("way", ["byte-order mark", "UTF-16", "CRLF", "CR", "indented with tabs"])
def test_nor_the_line_of_a_problem(read, refused, ward_text, way):
    assert refused(read, SAVED[way](ward_text.replace("0.85", "85")))[0].line == 8


@pytest.mark.parametrize(
    ("old", "typed", "clean"),
    [
        ("0.85", "85 %", "0.85"),
        ("0.85", "0,85", "0.85"),
        ("0.85", '"0.85"', "0.85"),
        ("10min", "10 minutes", "600s"),
        ('start: "07:00"', "start: 7:00", 'start: "07:00"'),
        ("staff: 3", "staff: 3, days: [Monday, Tue, mon]", "staff: 3, days: [mon, tue]"),
        ("staff: 3", "staff: 3, days: Mon – Wed", "staff: 3, days: [mon, tue, wed]"),
        ("staff: 3", "staff: 3, days: [sat to mon, wed]", "staff: 3, days: [sat, sun, mon, wed]"),
        ("staff: 3", "staff: 3, breaks: [12:00, 13:00]", "staff: 3, breaks: [[12:00, 13:00]]"),
        ("staff: 3", "staff: 3, breaks: [9:00-9:15, 12:00-1pm]", "staff: 3, breaks: [[9:00, 9:15], [12:00, 13:00]]"),
        ("5}", "5, by_day: [1,1,1,1,1, 0,0]}", "5, by_day: [1, 1, 1, 1, 1, 0, 0]}"),
        ("5}", "5, by_day: [1.080, 0.990, 1.000, 1, 1, 1, 1]}", "5, by_day: [1.08, 0.99, 1, 1, 1, 1, 1]}"),
        ("name: Ward", "domain: Medical.", "domain: medical"),
        ("name: Ward", "domain: ｐａｔｒｏｌ", "domain: patrol"),
        ("name: Ward", 'name: ""', "name: ward"),
        ("name: Ward", "description: null", "description:"),
        ("name: Ward", "targets:\n  # error: 5%", "targets: {}"),
        ("prevalence: 30%", "prevalence: null", "prevalence: 0.5"),
        ("prevalence: 30%", "decide_by:", ""),
        ("confidence: 97%", "confidence: 97%\n  policies: UNI, Us", "confidence: 97%\n  policies: [uni, us]"),
    ],
)
def test_a_way_of_typing_changes_nothing(edited, old, typed, clean):
    assert edited(old, typed).resolved() == edited(old, clean).resolved()


def test_a_break_may_lie_after_midnight(edited):
    night = edited("staff: 1", "staff: 1, breaks: [[23:30, 00:30]]").predictors["doctors"].shifts["night"]
    assert night.pauses == [(4.5 * 3600, 5.5 * 3600)]


def test_names_stay_as_typed(edited, hostile_names):
    for name in [*hostile_names, "😷"]:
        scenario = edited("Ward", json.dumps(name), "doctors", json.dumps(name))
        assert (scenario.name, *scenario.predictors) == (name, name)
    for name in ("007", "1.50", "no", "True", "22:00"):
        scenario = edited("Ward", name, "night", name)
        assert (scenario.name, scenario.teams[1].shift_name) == (name, name)


def test_a_group_copied_by_alias_is_changed_alone(read, ward_text):
    text = ward_text.replace("doctors:", "doctors: &usual")
    text = text.replace("dispatch:", "  locums: {<<: *usual, accuracy: 0.7}\ndispatch:")
    scenario = read(text, "predictors.locums.shifts.day.staff=9")
    assert [(team.group.accuracy.mean, team.headcount) for team in scenario.teams] == [
        (0.85, 3),
        (0.85, 1),
        (0.7, 9),
        (0.7, 1),
    ]


SLIPS = [*":,-[]{}#&*!|>'\"%@?\t\n ", "", "0", "null", "<<: ", "---\n", "- ", "\x00", "\u2028", "\\U"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, 280), st.integers(0, 12), st.sampled_from(SLIPS)), min_size=1, max_size=3))
def test_a_mistyped_file_loads_or_is_refused(read, ward_text, slips):
    text = ward_text
    for at, length, typed in slips:
        text = text[:at] + typed + text[at + length :]
    with suppress(crowdsim.InputError):
        keys = read(text).resolved()
        assert crowdsim.load(keys).resolved() == keys


@pytest.mark.parametrize(("typed", "days"), [("Weekdays", (0, 1, 2, 3, 4)), ("[fri, weekends]", (4, 5, 6))])
def test_days_by_their_common_names(edited, typed, days):
    assert edited("staff: 3", f"staff: 3, days: {typed}").predictors["doctors"].shifts["day"].days == days
