"""An edit changes its own key, and no other character."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import crowdsim
from crowdsim import Draft

TEXT = """\
# Top.
a: 1      # one
b:        # a block
  c: {d: "07:00", e: 2}   # braces
  # About f.
  f: [1,
      2]
g:
h: last"""


def draft(text=TEXT):
    return Draft(text, Path("ward.yaml"))


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        (("a",), 25, "a: 1 ", "a: 25 "),
        (("a",), None, "a: 1      # one\n", ""),
        (("b", "c", "d"), "22:00", "07:00", "22:00"),
        (("b", "c", "d"), None, 'd: "07:00", ', ""),
        (("b", "c", "e"), None, ", e: 2", ""),
        (("b", "c", "x"), "2,5", "e: 2}", "e: 2, x: '2,5'}"),
        (("b", "c"), {"d": "07:00", "e": 3}, "e: 2", "e: 3"),
        (("b", "x", "y"), "a: b # c", "2]\n", "2]\n  x: {y: 'a: b # c'}\n"),
        (("b", "f", 1), 5, "[1,\n      2]", "[1, 5]"),
        (("b",), 7, TEXT[TEXT.index("b:") : TEXT.index("\ng:")], "b: 7        # a block"),
        (("g",), "30%", "g:", "g: 30%"),
        (("h",), None, "h: last", ""),
        (("i",), "two\nlines", "last", 'last\ni: "two\\nlines"'),
        (("x", "y"), None, "", ""),
    ],
)
def test_one_edit(path, value, old, new):
    assert draft().with_value(path, value).text == TEXT.replace(old, new)


def test_a_key_moves_up_with_its_comment():
    assert (
        draft("a: 1  # one\nb:\n  c: 2  # two\nd: 3\n").moved_up(("b",)).text
        == "b:\n  c: 2  # two\na: 1  # one\nd: 3\n"
    )
    assert draft().moved_up(("b", "c", "e")).text == TEXT.replace('d: "07:00", e: 2', 'e: 2, d: "07:00"')


def leaves(value, path=()):
    if not isinstance(value, dict):
        return [path]
    return [leaf for key, inner in value.items() for leaf in leaves(inner, (*path, key))]


@pytest.mark.parametrize("name", ["medical", "screening"])
def test_every_key_of_an_example_can_be_set_and_its_comments_stay(name):
    example = edited = Draft.examples()[name]
    for path in leaves(example.get()):
        edited = edited.with_value(path, "x")
    assert {edited.get(path) for path in leaves(example.get())} == {"x"} and edited.text.count(
        "#"
    ) == example.text.count("#")


def test_an_edit_to_an_anchored_value_leaves_its_copies_alone():
    shared = draft("a: &same {x: 1, y: 2}  # kept\nb: *same\nc:\n  <<: *same\n  y: 3\n")
    assert shared.with_value(("a", "x"), 9).get() == {
        "a": {"x": 9, "y": 2},
        "b": {"x": 1, "y": 2},
        "c": {"x": 1, "y": 3},
    }
    assert shared.with_value(("b", "x"), 9).get(("a", "x")) == 1 and "# kept" in shared.with_value(("c", "x"), 9).text


def test_json_stays_json_and_windows_line_ends_stay(tmp_path):
    edited = draft('{"a": {"b": 1}}').with_value(("a", "c"), {"d": "x"})
    assert json.loads(edited.text) == {"a": {"b": 1, "c": {"d": "x"}}}
    file = tmp_path / "ward.yaml"
    file.write_bytes("a: 1 # é\r\nb:\r\n\tc: 2\r\n".encode("utf-16"))
    Draft.read(file).with_value(("b", "c"), 3).save()
    assert file.read_bytes() == "a: 1 # é\r\nb:\r\n  c: 3\r\n".encode()


def test_a_failed_save_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "ward.yaml"
    file.write_text(TEXT)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(crowdsim.InputError, match="No space"):
        replace(draft("a: 2"), file=file).save()
    assert file.read_text() == TEXT and list(tmp_path.iterdir()) == [file]


def test_settings_and_names_do_what_load_does():
    example = Draft.examples()["medical"]
    settings = {"dispatch.confidence.positive": 0.9, "predictors.consultants": None, "targets.cost": 5}
    assert example.with_settings(settings).load().resolved() == crowdsim.load("medical", settings).resolved()
    renamed = example.with_name(("predictors", "physicians"), "dr: Lee")
    assert list(renamed.load().predictors) == ["dr: Lee", "consultants"]
    with pytest.raises(crowdsim.InputError, match="in use"):
        example.with_name(("predictors", "physicians"), "consultants")


def test_answers_count_work_on_open_days_and_cover_the_opening_hours():
    answers = {"name": "Desk", "service": "5 minutes", "posts": "2", "share": "90%", "within": "1h"}
    scenario = crowdsim.draft_from_answers(
        tasks_a_day="70", days="mon-fri", opens="6:30", closes="10pm", **answers
    ).load()
    arrivals, shifts = scenario.tasks.arrivals, scenario.predictors["staff"].shifts.values()
    assert arrivals.per_day == 50 and arrivals.by_hour[5:8] == (0, 0.5, 1) and arrivals.by_day == (1, 1, 1, 1, 1, 0, 0)
    assert sum(shift.hours_a_week for shift in shifts) == 5 * 15.5 and scenario.caveats
    with pytest.raises(crowdsim.InputError) as refusal:
        crowdsim.draft_from_answers(tasks_a_day="", **answers | {"service": "5"})
    assert [problem.path for problem in refusal.value.problems] == [("tasks_a_day",), ("service",)]


@pytest.mark.parametrize(
    ("opens", "closes", "starts"),
    [
        ("00:00", "00:00", {"night": 0, "early": 8, "late": 16}),
        ("07:00", "07:00", {"early": 7, "late": 15, "night": 23}),
        ("20:00", "06:00", {"night": 20}),
        ("16:00", "08:00", {"late": 16, "night": 0}),
    ],
)
def test_the_shifts_of_a_first_draft_are_named_after_their_hours(opens, closes, starts):
    answers = {"name": "Desk", "tasks_a_day": 9, "service": "5min", "posts": 2, "share": "90%", "within": "1h"}
    scenario = crowdsim.draft_from_answers(opens=opens, closes=closes, days="mon-fri", **answers).load()
    assert {name: shift.start / 3600 for name, shift in scenario.predictors["staff"].shifts.items()} == starts
    assert sum(map(bool, scenario.tasks.arrivals.week)) == 5 * ((int(closes[:2]) - int(opens[:2])) % 24 or 24)
