import html
import json
import re

import pytest

import crowdsim
from crowdsim.analysis.detail import graph
from crowdsim.report.run.follow_up import follow_up
from crowdsim.report.run.headline import headline
from tests.analysis.test_load import FAULTS

HOW = {"engine": "simpy", "jobs": 1}
QUOTA = {"labels_per_task": 1, "policies": "uni"}


def batch(dispatch, count=20, top=(), **group):
    people = {"team": {"accuracy": 0.8, **(group or {"staff": 4, "service": "1min"})}}
    return {"replications": 3, "tasks": {"count": count}, "predictors": people, "dispatch": dispatch, **dict(top)}


def opening(scenario, overrides=None):
    study = crowdsim.run(crowdsim.load(scenario, overrides), **HOW)._study
    return " ".join([headline(study), *follow_up(study)])


@pytest.fixture(scope="module")
def clinic_page(clinic, read):
    return read(crowdsim.run(clinic, **HOW))


def test_the_first_screen_gives_the_verdict_and_the_cost(clinic_page):
    # Cases of one age all get a first opinion first, so pairs are decided after 60, 70... 100 minutes.
    # Two posts cost 2 x 56 h x 50.
    assert "misses the target “Decided on time” (at least 90% within 1 h)" in clinic_page.text
    assert "costs 5,600 a week, or about 292,000 a year" in clinic_page.text
    assert re.search(r"Decided on time 20\.0% ✕ missed", clinic_page.text)
    assert re.search(r"Wrong decisions 0% ✓ met", clinic_page.text)


def test_tables_hold_the_figures_worked_by_hand(clinic_page):
    assert clinic_page.row("Average turnaround") == ["1 h 20 min"]
    reach, opinions, hours, in_use, cost = clinic_page.row("readers")
    assert (reach[:4], opinions, hours, in_use, cost) == ("100%", "140", "112", "20.8%", "5,600")
    assert clinic_page.row("seniors")[0].startswith("0% ")


def test_no_miss_seen_is_not_called_none_for_certain(clinic_page):
    # Wilson's upper end for 0 of 420 is 3.84 / 423.84, and a week has 70 cases.
    assert clinic_page.row("Misses a week") == ["0 0 to 0.634"]


def test_the_page_speaks_the_domains_nouns(clinic_page):
    assert "Opinions per case" in clinic_page.text
    assert not re.search(r"\b(worker|item)s?\b", clinic_page.text)


def test_the_scenario_on_the_page_loads_again(clinic, clinic_page, tmp_path):
    file = tmp_path / "again.yaml"
    file.write_text(html.unescape(re.search(r"<pre><code>(format.*?)</code>", clinic_page.html, re.DOTALL)[1]), "utf-8")
    assert crowdsim.load(file).resolved() == crowdsim.load(clinic).resolved()


def test_defaults_that_flatter_are_flagged(clinic_page):
    assert "Errors are independent" in clinic_page.text
    assert "knows exactly how accurate each person is (seniors)" in clinic_page.text


def test_the_same_input_gives_the_same_bytes(clinic, clinic_page, read):
    assert read(crowdsim.run(clinic, **HOW)).html == clinic_page.html


def test_a_shipped_scenario_has_every_section_and_passes_in_a_browser(read, open_page):
    scenario = crowdsim.load("medical", {"replications": 2, "duration": "3d", "warmup": "12h"})
    page = read(crowdsim.run(scenario, **HOW))
    assert {"policies", "quality", "service", "workload", "collisions", "graph", "assumptions"} <= set(page.sections)
    for title in (
        "Spread across runs",
        "Backlog",
        "Demand against capacity",
        "When cases are late",
        "Collisions over time",
    ):
        assert title in page.text
    for width in (390, 1100):
        assert open_page(page.html, width).locator("figure").count() == len(page.figures) >= 18


@pytest.mark.usefixtures("blank_figures")
def test_each_class_has_its_own_target(clinic, read):
    # Urgent cases go first, and no round ends later than 100 minutes in. No case at all is decided within 5.
    classes = {
        "urgent": {"share": 0.5, "on_time": {"share": 0.9, "within": "5min"}},
        "routine": {"share": 0.5, "on_time": {"share": 0.95, "within": "2h"}},
    }
    page = read(crowdsim.run(crowdsim.load(clinic, {"tasks.classes": classes, "targets": {}}), **HOW))
    assert page.row("Class") == ["urgent target: at least 90% within 5 min", "routine target: at least 95% within 2 h"]
    urgent, routine = page.row("Decided on time")
    assert (urgent[:11], routine[:10]) == ("0% ✕ missed", "100% ✓ met")


def test_equal_policies_have_no_winner():
    # With one rate for each person, IG makes the same assignments as US.
    scenario = batch({"labels_per_task": 3, "policies": "us, ig"})
    assert "no clear winner" in opening(scenario)
    assert re.match(r"Use .*\(US\) or .*\(IG\): both meet", opening(scenario, {"targets.error": 0.9}))


def test_the_cheaper_policy_is_recommended_with_its_saving(clinic):
    # Two opinions that agree, against three. The third is paid 7 each for 70 cases a week.
    keys = {"dispatch.policies": "uni, oldest", "dispatch.labels_per_task": 3, "targets.on_time": None}
    said = opening(clinic, keys | {"predictors.seniors.cost.per_label": 7, "currency": "EUR"})
    assert said.startswith("Use Oldest first (OLDEST)") and "once 2 opinions say the same" in said
    assert re.findall(r"EUR [\d,]+", said) == ["EUR 5,600", "EUR 292,000", "EUR 490"]


def test_when_all_miss_the_target_is_named_and_the_closest_is_shown():
    said = opening(batch({"labels_per_task": 3, "policies": "uni, us"}, 600, staff=30), {"targets.error": 0.001})
    assert re.match(r"No policy .* all miss .*“Wrong decisions” \(at most 0.1%\)", said)
    assert re.search(r"Against Fixed quota \(UNI\), this policy gives [\d.]+ fewer wrong", said)


def test_an_overloaded_service_is_not_passed_for_its_accuracy():
    stream = {"duration": "2d", "tasks": {"arrivals": {"per_hour": 6}}, "targets": {"error": 0.9}}
    assert "overloaded" in opening(batch(QUOTA, top=stream, staff=1, service="20min"))


def test_one_run_confirms_nothing(read):
    page = read(crowdsim.run(batch(QUOTA, top={"replications": 1, "targets": {"error": 0.9}}), **HOW))
    assert "may or may not meet" in page.text
    assert "✓" not in page.text
    assert "Spread across runs" not in page.text


def test_without_labels_pay_or_targets_their_parts_are_left_out(read):
    too_late = {"day": {"start": "8:00", "end": "9:00", "staff": 1}}
    page = read(crowdsim.run(batch(QUOTA, top={"duration": "1h"}, shifts=too_late), **HOW))
    assert "100% of items are left unfinished" in page.text
    assert not {"collisions", "graph", "policies", "classes"} & set(page.sections)
    assert "Cost" not in page.text


def test_without_tasks_there_is_no_result(read):
    empty = {"duration": "1h", "tasks": {"arrivals": {"per_hour": 1e-9}}}
    page = read(crowdsim.run(batch(QUOTA, top=empty), **HOW))
    assert "No item arrived in the measured time" in page.text
    assert page.sections == ["assumptions"]


def test_500_agreeing_labels_overflow_nowhere(read):
    sure = batch({"labels_per_task": 500, "policies": "uni"}, 1, staff=500, accuracy=1, assumed_accuracy=0.9)
    page = read(crowdsim.run(sure, **HOW))
    assert page.row("Labels per item") == ["500"]
    assert not re.search(r"\b(nan|inf)\b", page.text + str(page.figures), re.IGNORECASE)


@pytest.mark.usefixtures("blank_figures")
def test_a_graph_that_is_cut_off_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(graph, "MOST_EDGES", 12)
    crowdsim.run(batch(QUOTA), **HOW).save(tmp_path)
    assert "covers only the first 12 of 20 assignments" in (tmp_path / "report.html").read_text("utf-8")
    assert "Only the first 12 of 20 assignments" in (tmp_path / "uni" / "graph.graphml").read_text("utf-8")


def test_the_terminal_has_the_verdicts_within_80_columns(clinic, command, tmp_path):
    (tmp_path / "clinic.json").write_text(json.dumps(clinic))
    four = ("--set", "dispatch.policies=[uni, us, ig, oldest]", "--set", "dispatch.labels_per_task=2")
    done = command("run", "clinic.json", "--no-report", "--engine", "simpy", *four)
    table = done.stdout[done.stdout.index("Measure") : done.stdout.index("UNI: Fixed quota")].splitlines()
    assert max(map(len, table)) <= 80
    rows = [re.split(r"\s{2,}", line.strip()) for line in table]
    assert rows[0] == ["Measure", "UNI", "US", "IG", "OLDEST"]
    at = [row[-4:] for row in rows].index(["missed"] * 4)
    assert rows[at - 1][0].startswith("at least 90%") and all(" to " in one for one in rows[at - 1][-4:])
    assert ["Cost a week", *["5,600"] * 4] in rows


def test_a_target_met_by_leaving_tasks_unseen_is_not_shown_in_green():
    # One person starts 10 of the 20 before the deadline, and finishes 9.
    keys = batch(QUOTA, top={"targets": {"error": "70%"}}, staff=1, service="1min")
    study = crowdsim.run(crowdsim.load(keys, {"tasks.decide_by": "570s", "tasks.prevalence": "25%"}), **HOW)._study
    assert (study.verdicts["uni"], study.verdict) == ("met", "unclear")
    assert "Take care: 55.0% of items are decided with nobody having seen them." in follow_up(study)


def test_a_name_with_the_direction_marks_of_a_word_processor_gets_its_report(read):
    page = read(crowdsim.run(FAULTS / "rtl_name.yaml", **HOW))
    assert page.row("רופאים")[0].startswith("100%")


@pytest.mark.usefixtures("blank_figures")
def test_every_sum_has_its_currency(clinic, read):
    keys = {"currency": "£", "prices": {"late": 7}, "targets.cost": 6000}
    page = read(crowdsim.run(crowdsim.load(clinic, keys), **HOW))
    text = page.text.partition("The scenario with every default")[0]
    # Of 70 cases a week, 56 are late.
    for amount in ("5,600", "6,000", "292,000", "5,992", "80.00"):
        assert set(re.findall(rf"(.){amount}", text)) == {"£"}
