"""A scenario's caveats go wherever its results do."""

import pytest

import crowdsim
from crowdsim.cli import answers

HOW = {"engine": "simpy", "jobs": 1}
QUOTA = "dispatch.labels_per_task"
CAVEAT = "The forecast missed: real errors were <b>twice</b> as many."
DESK = {
    "caveats": [CAVEAT],
    "replications": 4,
    "tasks": {"count": 60},
    "predictors": {"crowd": {"accuracy": 0.9, "arrivals": {"per_hour": 60}, "capacity": 1, "cost": {"per_label": 1}}},
    "dispatch": {"policies": "uni", "labels_per_task": 3},
    "targets": {"error": 0.4},
}
SHIFTS = {"day": {"start": "08:00", "end": "16:00", "staff": 3}}
CALLS = {
    "run": lambda: crowdsim.run(DESK, **HOW),
    "check": lambda: crowdsim.check(DESK),
    "bounds": lambda: crowdsim.bounds(DESK),
    "compare": lambda: crowdsim.compare([DESK, crowdsim.load(DESK, {QUOTA: 1})], **HOW),
    "plan": lambda: crowdsim.plan(DESK, {QUOTA: "1,3"}, **HOW),
    "roster": lambda: crowdsim.roster(DESK | {"predictors": {"desk": {"accuracy": 0.9, "shifts": SHIFTS}}}, **HOW),
    "sweep": lambda: crowdsim.sweep(DESK, {QUOTA: "1,3"}, **HOW),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.usefixtures("blank_figures", "rough_studies")
def test_every_result_opens_with_the_caveats(call, open_page, capsys):
    result = CALLS[call]()
    assert result.to_dict()["caveats"] == [CAVEAT] and result.answer.tone != "met"
    answers.show(result)
    assert CAVEAT in capsys.readouterr().out
    page = open_page(result.to_html(), width=1200)
    box = page.get_by_text(CAVEAT, exact=True).bounding_box()
    assert page.locator(".headline").first.bounding_box()["y"] < box["y"] < 700


@pytest.mark.usefixtures("blank_figures", "rough_studies")
def test_a_plan_hands_them_on(tmp_path):
    CALLS["plan"]().save(tmp_path)
    assert [crowdsim.load(file).caveats for file in tmp_path.glob("*.yaml")] == [(CAVEAT,)]


def test_a_caveat_of_one_proposal_names_it():
    other = crowdsim.load(DESK, {"name": "cheaper", "caveats": [CAVEAT, "Nobody has tried this."]})
    assert crowdsim.compare([DESK, other], **HOW).caveats == [CAVEAT, "cheaper: Nobody has tried this."]


@pytest.mark.parametrize(("lead", "caveat"), [("", "A guess, in part."), ("\n  - ", "A guess, in part: the nights.")])
def test_a_caveat_may_be_typed_without_quotes(tmp_path, lead, caveat):
    text = "tasks: {count: 5}\npredictors: {a: {accuracy: 0.9, staff: 1}}\ndispatch: {labels_per_task: 1}\n"
    (tmp_path / "a.yaml").write_text(f"{text}caveats: {lead}{caveat}\n")
    assert crowdsim.load(tmp_path / "a.yaml").caveats == (caveat,)


def test_too_many_caveats_are_refused():
    with pytest.raises(crowdsim.InputError, match="too many caveats"):
        crowdsim.load(DESK | {"caveats": ["A doubt."] * 21})
