"""The forms follow the schema, and what is typed in them means what it would in a file."""

import json
from pathlib import Path

import pytest

from crowdsim import NOUNS, Draft, Scenario
from crowdsim.app import edits, forms, words
from crowdsim.app.form_layout import TABS
from crowdsim.scenario.layout import all_keys

DOCTORS = ("predictors", "doctors")


def fields_of(draft):
    return {one.path: one for tab in TABS for one in forms.form(draft, tab, NOUNS["medical"]).walk()}


def test_every_key_can_be_reached_by_buttons_and_has_its_help():
    draft, pressed = Draft("tasks: {answers: {NAME: 1}}", Path("x.yaml")), set()
    while True:
        fields = fields_of(draft)
        closed = [one for one in fields.values() if not one.children and one.path not in pressed]
        closed = [one for one in closed if one.has_detail or one.kind in ("block", "named", "entries")]
        values = draft.get()
        for one in closed:  # set directly, as each edit of so long a text takes a while
            holder = values
            for key in one.path[:-1]:
                holder = holder[key] if isinstance(holder, list) else holder.setdefault(key, {})
            entry = [{} if one.default == "{}" else ""]
            holder[one.path[-1]] = {"named": {"NAME": {}}, "entries": entry}.get(one.kind, {})
            pressed |= {one.path} if not one.has_detail else set()
        if values == draft.get():
            break
        draft = Draft(json.dumps(values), draft.file)
    reached = {tuple(key for key in path if not isinstance(key, int)): one for path, one in fields.items()}
    assert set(all_keys(Scenario)) - set(reached) == {("format",)}
    boxes = {path: one for path, one in fields.items() if path and one.kind not in ("part", "block", "named")}
    assert [path for path, one in boxes.items() if not one.help and path[-1] not in ("NAME", 0)] == []


@pytest.mark.parametrize("name", ["medical", "ai_triage", "rounds"])
def test_entering_what_a_box_shows_changes_nothing(name):
    example = Draft.examples()[name]
    boxes = [one for one in fields_of(example).values() if one.kind in ("typed", "text", "list", "part") and one.value]
    edited = example
    for one in {one.path[-1]: one for one in boxes}.values():  # one of each key
        edited = edits.set_key(edited, one.path, one.value, one.kind)
    assert len(boxes) > 10 and edited.load() == example.load()


@pytest.mark.parametrize("name", ["ai_triage", "radiology", "rounds"])
def test_a_box_opened_in_detail_says_the_same(name):
    example = edited = Draft.examples()[name]
    for one in [one for one in fields_of(example).values() if one.has_detail and one.is_set][:4]:
        edited = edits.open_up(edited, one.path)
    assert edited != example and edited.load() == example.load()


@pytest.mark.parametrize("typed", ["1, 2.5, 3", "1\t2,5\t3", "1 2.5 3", "1; 2,5; 3"])
def test_a_row_of_figures_may_be_pasted(typed):
    assert edits.set_key(Draft("a: 1", Path("x.yaml")), ("b",), typed, "list").get(("b",)) == [1, 2.5, 3]


def test_a_new_shape_keeps_the_average_and_asks_for_the_rest(ward_text):
    draft = edits.reshape(Draft(ward_text, Path("x.yaml")), (*DOCTORS, "service"), "lognormal")
    assert draft.get((*DOCTORS, "service")) == {"lognormal": {"mean": "10min", "sd": ""}}
    draft = edits.set_key(draft, (*DOCTORS, "service", "lognormal", "sd"), "2min", "part")
    assert edits.reshape(draft, (*DOCTORS, "service"), "fixed").text == ward_text


def test_a_new_group_is_neither_free_nor_instant(ward_text):
    draft = edits.add_named(Draft(ward_text, Path("x.yaml")), ("predictors",), "seniors")
    assert draft.get(("predictors", "seniors")) == {"service": "10min", "accuracy": "90%", "cost": {"per_hour": 100}}


def test_a_new_class_is_not_instant():
    draft = Draft("tasks: {classes: {ct: {service: 15min, backlog: 30}}}", Path("x.yaml"))
    assert edits.add_named(draft, ("tasks", "classes"), "mr").get(("tasks", "classes", "mr")) == {"service": "15min"}


def test_help_is_in_the_planners_words():
    assert (
        words.in_domain("A task's labels, for {a} `per_label`.", NOUNS["medical"])
        == "A case's opinions, for {a} `per_label`."
    )


def test_a_message_calls_each_key_what_its_form_does():
    message = "Give `staff` or `shifts`, and set `tasks.correlation`. `no_such_key` stays."
    assert words.with_labels(message, NOUNS["medical"], DOCTORS) == (
        "Give “People always present” or “Shifts”, and set “Mistakes that go together”. `no_such_key` stays."
    )
