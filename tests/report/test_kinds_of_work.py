"""What the pages say of classes with their own demand, of work without accuracy, and of triage."""

import re

import openpyxl
import pytest

import crowdsim

DESK = {
    "duration": "3d",
    "replications": 3,
    "tasks": {"arrivals": {"per_hour": 6}},
    "predictors": {"desk": {"staff": 1, "service": "5min"}},
}
QUICK = {"engine": "compiled", "jobs": 1}


def text_of(result):
    """Return what a reader sees, without the scenario's own keys."""
    html = re.sub(r"<(style|script|pre)\b.*?</\1>", "", result.to_html(), flags=re.S)
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def said(result):
    return " ".join([result.answer.headline, *result.answer.sentences])


@pytest.fixture(scope="module")
def radiology():
    return crowdsim.load("radiology", {"duration": "3w", "replications": 2})


@pytest.mark.parametrize("command", ["run", "check", "compare"])
@pytest.mark.usefixtures("blank_figures")
def test_work_without_accuracy_speaks_of_no_errors_and_no_policies(radiology, command):
    fewer = crowdsim.load(radiology, {"name": "fewer", "predictors.outside.staff": 1})
    result = {
        "run": lambda: crowdsim.run(radiology, **QUICK),
        "check": lambda: crowdsim.check(radiology),
        "compare": lambda: crowdsim.compare([radiology, fewer], **QUICK),
    }[command]()
    banned = (
        r".{30}\b(?:errors?|wrong\w*|mistakes?|polic\w+|(?-i:Oldest|OLDEST)|accura\w+|positives?|theory|no estimate)\b"
    )
    assert re.findall(banned, text_of(result), re.I) == []
    assert result.warnings == []


def test_the_scenario_is_said_back(radiology):
    text = text_of(crowdsim.check(radiology))
    for expected in (
        "emergency; then ward; then ct, xray and mr in one line.",
        "A backlog of 300 cases is waiting at the start.",
        "The rate grows by 8% a year.",
        "They take a case of emergency only once it has waited 30 min.",
        "Decided on time, ct: at least 90% within 18 working hours.",
        "Working hours for ct, xray and mr are from 08:00 to 17:00, Monday to Friday.",
        "Backlog cleared after, mr: at most 14 days.",
    ):
        assert expected in text
    assert "takes no time" not in text


@pytest.mark.usefixtures("blank_figures")
def test_who_did_which_class():
    classes = {"a": {"count": 4, "service": "30min"}, "b": {"count": 1, "service": "3h"}}
    groups = {"left": {"staff": 1, "takes": "a"}, "right": {"staff": 1, "takes": "b"}}
    result = crowdsim.run(crowdsim.load({"tasks": {"classes": classes}, "predictors": groups}), **QUICK)
    found = result.to_dict()["groups_by_class"]["oldest"]
    hours = {group: [own[name]["work_hours"]["mean"] for name in "ab"] for group, own in found.items()}
    assert hours == {"left": [2, 0], "right": [0, 3]}
    assert result.answer.headline == "The batch is done after 3 h."
    assert "a 100% 2.0 h for the batch" in text_of(result)


def test_the_queue_outlasts_the_backlog():
    """It is 12 hours of work, and a sixth of each hour is spare."""
    scenario = crowdsim.load(DESK, {"tasks.backlog": 144, "tasks.arrivals.per_hour": 10})
    assert "back to its usual length after about 3.0 days" in said(crowdsim.check(scenario))
    assert "cleared after 12 h, but newer work queues up" in said(crowdsim.run(scenario, **QUICK))


def test_a_backlog_cleared_only_once_urgent_work_stops_is_not_called_met():
    """With half of each hour it would take 100 h. Arrivals stop at 72 h, so the run finishes it by about 86."""
    classes = {"new": {"arrivals": {"per_hour": 6}}, "old": {"backlog": 600, "backlog_cleared": "95h"}}
    result = crowdsim.run(crowdsim.load(DESK, {"tasks": {"classes": classes}, "replications": 8}), **QUICK)
    assert result.to_dict()["targets"]["oldest"] == {"old.backlog_cleared": "unclear"}
    assert "only after arrivals stop" in said(result)


@pytest.mark.parametrize(("allowed", "verdict"), [({}, "missed"), ({"abandoned": "95%"}, "met")])
def test_a_backlog_is_not_cleared_by_leaving_unseen(allowed, verdict):
    """In the 59 minutes that they wait, one person begins 12 of the 120."""
    keys = {"tasks.backlog": 120, "tasks.patience": "59min", "targets": {"backlog_cleared": "2h", **allowed}}
    result = crowdsim.run(crowdsim.load(DESK, keys), **QUICK)
    assert result.to_dict()["targets"]["oldest"]["backlog_cleared"] == verdict
    assert "Of the opening backlog, 90.0% is abandoned before anyone begins it." in said(result)


def test_triage_shows_its_misses_among_the_key_figures_without_a_target():
    keys = {"duration": "2d", "warmup": 0, "replications": 2, "targets": None}
    result = crowdsim.run(crowdsim.load("ai_triage", keys), **QUICK)
    assert "Missed positives" in [figure.name for figure in result.answer.key_figures]


def test_those_who_leave_are_in_the_answer():
    keys = {"tasks.patience": "1min", "targets": {"utilisation": 0.9}}
    result = crowdsim.run(crowdsim.load(DESK, keys), **QUICK)
    assert result.answer.tone == "unclear" and "are abandoned before anyone begins them" in said(result)


def test_shares_on_time_with_other_working_hours_are_not_compared():
    target = {"share": 0.9, "within": "1h"}
    today = crowdsim.load(DESK, {"targets.on_time": target})
    proposal = crowdsim.load(today, {"name": "new", "targets.on_time.counting": {"days": "mon-fri"}})
    (differences,) = crowdsim.compare([today, proposal], **QUICK).to_dict()["differences"].values()
    assert differences["on_time"] is None


def test_help_that_comes_too_late_is_warned_of(radiology):
    late = crowdsim.load(radiology, {"predictors.outside.takes.emergency.after": "1h"})
    (warning,) = crowdsim.check(late).warnings
    assert "outside takes a case of class emergency only after 1h" in warning


def test_the_theory_explains_classes_with_their_own_people():
    classes = {name: {"arrivals": {"per_hour": 1}, "service": "5min", "patience": "1h"} for name in "ab"}
    groups = {name: {"staff": 1, "accuracy": 0.8, "takes": name} for name in "ab"}
    keys = {"tasks": {"classes": classes}, "predictors": groups, "dispatch": {"labels_per_task": 1}}
    scenario = crowdsim.load(DESK, keys)
    steps = crowdsim.run(scenario, explain=True, **QUICK).to_dict()["explained"]["uni"]
    assert (steps[0]["error"]["mean"], steps[-1]["step"]) == (pytest.approx(0.2), "arrivals_and_rules")
    assert "In the twin anyone takes any" in text_of(crowdsim.bounds(scenario))
    assert crowdsim.bounds(crowdsim.load(scenario, {"dispatch.labels_per_task": 2})).to_dict()["committee"] is None


def test_a_comparison_with_triage_leads_with_hours_and_misses():
    files = [crowdsim.load(name, {"duration": "4w", "replications": 3}) for name in ("screening", "ai_triage")]
    result = crowdsim.compare(files, **QUICK)
    assert re.search(r"saves 2\d\.\d hours of work a week \(4\d%\), with .*misses", result.answer.headline)
    assert "not yet money saved" in said(result)
    text = text_of(crowdsim.run(files[1], **QUICK))
    assert all(name in text for name in ("Recall rate", "Cases found per 1,000", "The flow of cases through the steps"))


def test_the_workbook_says_that_its_hours_of_work_leave_out_those_who_gave_up(tmp_path):
    day = {"start": "08:00", "end": "16:00", "staff": 1}
    keys = {"tasks.patience": "1min", "predictors.desk.staff": None, "predictors.desk.shifts.day": day}
    crowdsim.roster(crowdsim.load(DESK, keys), **QUICK).save(tmp_path)
    summary = openpyxl.load_workbook(tmp_path / "rota.xlsx")["Summary"]
    assert any("the real need is higher" in row[0] for row in summary.values)
