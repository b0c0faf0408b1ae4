"""What is refused, where the message points, and what is only warned of."""

from pathlib import Path

import pytest

import crowdsim
from crowdsim.errors import InputWarning
from crowdsim.estimate.scenario_warnings import scenario_warnings

GROUP = "predictors.doctors"
DAY = f"{GROUP}.shifts.day"
STREAM, RULES = "arrivals: {per_hour: 5}", "  labels_per_task: 3\n  confidence: 97%\n"
SHIFTS = """\
    shifts:
      day: {start: "07:00", end: "19:00", staff: 3}
      night: {start: "19:00", end: "07:00", staff: 1}
"""


def top(line):
    """An edit that puts this on line 1."""
    return "name: Ward", line


def task(line):
    """On line 5."""
    return "prevalence: 30%", line


def group(line):
    """On line 9."""
    return "service: 10min", line


def day(keys):
    """On line 11."""
    return "staff: 3", f"staff: 3, {keys}"


def rule(line):
    """On line 15."""
    return "confidence: 97%", line


# The edits, then the line, key and words of the one problem that they make.
REFUSALS = [
    (task("prevalance: 30%"), 5, "tasks.prevalance", "Did you mean `prevalence`?"),
    (("accuracy", "Accuracy"), 8, f"{GROUP}.Accuracy", "Did you mean `accuracy`?"),
    (("staff: 3", "staf: 3"), 11, f"{DAY}.staf", "Did you mean `staff`?"),
    (("  confidence", "confidence"), 15, "confidence", "It belongs in dispatch"),
    (("staff: 3", "staff: 3, per_hour:9"), 11, f"{DAY}.per_hour:9", "a space after the colon"),
    ((STREAM, "arrivals: {per_hour: 1,5}"), 4, "tasks.arrivals.5", "a comma starts a new key"),
    (top("duration: 1d"), 2, "duration", "duplicate of the key on line 1"),
    (("night:", "day:"), 12, DAY, "duplicate of the key on line 11"),
    ((", staff: 3", ""), 11, f"{DAY}.staff", "missing"),
    (task("prevalence:"), 5, "tasks.prevalence", "has no value"),
    (group("service:   # to be measured"), 9, f"{GROUP}.service", "has no value"),
    (top("format: 2"), 1, "format", "reads format 1, not 2"),
    (top("name: [a]"), 1, "name", "in quotes"),
    (top("domain: medicine"), 1, "domain", "Did you mean `medical`?"),
    (top("replications: 0"), 1, "replications", "1 or more"),
    (top("seed: -1"), 1, "seed", "negative"),
    (top("warmup: 1m"), 1, "warmup", "minutes or months"),
    (top("warmup: 2d"), 1, "warmup", "takes the whole `duration`"),
    ((*top("warmup: 1h"), STREAM, "count: 9"), 1, "warmup", "A batch has no warm-up"),
    ((*top("warmup: 1h"), STREAM, "count: 9\n  every: 2d"), 1, "warmup", "No round comes after"),
    (("duration: 2d", "seed: 1"), 1, "duration", "need a `duration`"),
    (("2d", "0"), 2, "duration", "no time"),
    (task("count: 9"), 3, "tasks", "either `count` or `arrivals`"),
    (task("every: 1h"), 5, "tasks.every", "no rounds"),
    ((STREAM, "count: 1,000"), 4, "tasks.count", "thousands or decimals"),
    ((STREAM, "count: 2.000"), 4, "tasks.count", "thousands or decimals"),
    (("per_hour: 5", "per_day: 1.200"), 4, "tasks.arrivals.per_day", "Write 1200 or 1.2"),
    (("per_hour: 5", "per_hour: 5, per_day: 9"), 4, "tasks.arrivals", "exactly one rate"),
    (("per_hour: 5", "per_hour: 0"), 4, "tasks.arrivals", "no task ever comes"),
    (("5}", "5, by_hour: [1, 2]}"), 4, "tasks.arrivals.by_hour", "Expected 24 weights, but found 2"),
    (("5}", "5, by_day: [0, 0, 0, 0, 0, 0, 0]}"), 4, "tasks.arrivals.by_day", "Every weight is 0"),
    (("5}", "5, by_day: [1e-320, 0, 0, 0, 0, 0, 0]}"), 4, "tasks.arrivals.by_day", "Every weight is 0"),
    (("5}", "5, by_day: [1, -1, 1, 1, 1, 1, 1]}"), 4, "tasks.arrivals.by_day[2]", "negative"),
    (("5}", "5, by_day: [1,5, 1, 1, 1, 1, 1]}"), 4, "tasks.arrivals.by_day", '"1,5" could be one value or two'),
    (task("correlation: 1"), 5, "tasks.correlation", "cannot be 1"),
    (task("classes: {a: {share: 30%}, b: {share: 60%}}"), 5, "tasks.classes", "sum to 90%"),
    (task("classes: {a: {share: 30}, b: {share: 70%}}"), 5, "tasks.classes.a.share", "Write 30%"),
    (("0.85", "85"), 8, f"{GROUP}.accuracy", "Write 85% or 0.85"),
    (("0.85", "true"), 8, f"{GROUP}.accuracy", "Expected a number"),
    (("0.85", ".nan"), 8, f"{GROUP}.accuracy", "Expected a number"),
    (("0.85", "{beta: [0, 1]}"), 8, f"{GROUP}.accuracy", "above 0"),
    (("0.85", "{geometric: 1}"), 8, f"{GROUP}.accuracy", "cannot describe a share"),
    (("accuracy", "sensitivity"), 7, GROUP, "missing or incomplete"),
    (group("sensitivity: 0.9"), 7, GROUP, "given twice"),
    (group("assumed_accuracy: 0.9\n    gold: {trials: 5}"), 9, f"{GROUP}.assumed_accuracy", "Keep either"),
    (group("gold: {trials: 5, prior: [1]}"), 9, f"{GROUP}.gold.prior[2]", "Write a pair"),
    (("10min", "10"), 9, f"{GROUP}.service", "has no unit. Write 10s, 10min"),
    (("10min", "{lognormal: {mean: 6, sd: 2min}}"), 9, f"{GROUP}.service", "has no unit"),
    (("10min", "{lognormal: [6min, 2min]}"), 9, f"{GROUP}.service", "needs `mean` and `sd`"),
    (("10min", "{gamma: {mean: 0, sd: 1s}}"), 9, f"{GROUP}.service", "a mean above 0"),
    (("10min", "{uniform: [5min, 1min]}"), 9, f"{GROUP}.service", "rising order"),
    (("10min", "{triangular: [1min, 5min]}"), 9, f"{GROUP}.service", "needs 3 values"),
    (("10min", "{empirical: []}"), 9, f"{GROUP}.service", "a list of values"),
    (("10min", "{empirical: [0,5min, 2min]}"), 9, f"{GROUP}.service.empirical", "one value or two"),
    (("10min", "{mixture: [[0, 1min]]}"), 9, f"{GROUP}.service", "all 0"),
    (("10min", "{mixture: [1min, 2min]}"), 9, f"{GROUP}.service", "needs pairs"),
    (("10min", "{beta: [2, 3]}"), 9, f"{GROUP}.service", "cannot describe a duration"),
    (("10min", "{geometric: 2min}"), 9, f"{GROUP}.service", "cannot describe a duration"),
    (("10min", "{exponental: 2min}"), 9, f"{GROUP}.service", "Did you mean `exponential`?"),
    (("10min", "[1min, 2min]"), 9, f"{GROUP}.service", "names no distribution"),
    (group("capacity: 0"), 9, f"{GROUP}.capacity", "for no limit, leave it out"),
    (group("capacity: 1.200"), 9, f"{GROUP}.capacity", "thousands or decimals"),
    (group("capacity: {geometric: 0.5}"), 9, f"{GROUP}.capacity", "at least 1"),
    (group("cost: 5"), 9, f"{GROUP}.cost", "Its keys are: per_label, per_hour"),
    (group("staff: 2"), 7, GROUP, "exactly one way"),
    ((SHIFTS, ""), 7, GROUP, "exactly one way"),
    (group("pool: 9"), 9, f"{GROUP}.pool", "only to a group with `arrivals`"),
    (group("patience: 1min"), 9, f"{GROUP}.patience", "only to a group with `arrivals`"),
    ((SHIFTS, "    absence: 5%\n    staff: 2\n"), 10, f"{GROUP}.absence", "only to a group with `shifts`"),
    ((SHIFTS, "    lateness: 5min\n    staff: 2\n"), 10, f"{GROUP}.lateness", "only to a group with `shifts`"),
    (("staff: 3", "staff: 2.5"), 11, f"{DAY}.staff", "whole number"),
    (('start: "07:00"', "start: 7"), 11, f"{DAY}.start", "not a clock time"),
    (day("days: []"), 11, f"{DAY}.days", "empty"),
    (day("days: [mon, fry]"), 11, f"{DAY}.days[2]", "not a weekday"),
    (("staff: 3", "staff: 0", "staff: 1", "staff: 0"), 6, "predictors", "Nobody can ever come"),
    (group("absence: 100%"), 6, "predictors", "Nobody can ever come"),
    ((SHIFTS, "    arrivals: {per_hour: 0}\n"), 6, "predictors", "Nobody can ever come"),
    (day("breaks: [[18:30, 19:30]]"), 11, f"{DAY}.breaks", "outside its shift, 07:00 to 19:00"),
    (day("breaks: [[06:30, 07:30]]"), 11, f"{DAY}.breaks", "outside its shift"),
    (day("breaks: [[13:00, 12:00]]"), 11, f"{DAY}.breaks", "outside its shift"),
    (day("breaks: [[12:00, 12:00]]"), 11, f"{DAY}.breaks", "ends when it begins"),
    (day("breaks: [[12:00, 13:00], [12:30, 14:00]]"), 11, f"{DAY}.breaks", "overlap"),
    (day("breaks: [[07:00, 19:00]]"), 11, f"{DAY}.breaks", "fill the whole shift"),
    (day("breaks: [12:00]"), 11, f"{DAY}.breaks", "a start and an end"),
    (group("from_label: 2"), 9, f"{GROUP}.from_label", "Nobody may give a task's first label"),
    (
        ("dispatch:", "  seniors: {accuracy: 0.9, staff: 1, from_label: 3, to_label: 2}\ndispatch:"),
        13,
        "predictors.seniors.from_label",
        "is above `to_label`",
    ),
    ((RULES, "  min_labels: 2\n"), 13, "dispatch", "Nothing says when a task has had enough"),
    (rule("policies: [uni, us]"), 15, "dispatch.policies", "Under us nothing ends a task"),
    (("labels_per_task: 3", "policies: [uni]"), 14, "dispatch.policies", "Add `labels_per_task`"),
    (rule("policies: [uni, olest]"), 15, "dispatch.policies[2]", "Did you mean `oldest`?"),
    (rule("agree: 2\n  policies: uni"), 15, "dispatch.agree", "no effect under uni"),
    (rule("min_labels: 3\n  max_labels: 2"), 15, "dispatch.min_labels", "above `max_labels`"),
    (rule("agree: 3\n  max_labels: 2"), 15, "dispatch.agree", "above `max_labels`"),
    (("97%", "100%"), 15, "dispatch.confidence", "exactly 0% or 100%"),
    (("30%", "0.5%"), 15, "dispatch.confidence", "99.5% sure to be negative before anyone looks"),
    (("30%", "97%"), 15, "dispatch.confidence", "97% sure to be positive"),
    (("30%", "1"), 15, "dispatch.confidence", "one in a hundred is 1%"),
    (task("classes: {rare: {share: 1, prevalence: 1%}}"), 15, "dispatch.confidence", "class rare is 99% sure"),
    (rule("positive_above: 1"), 15, "dispatch.positive_above", "exactly 0% or 100%"),
    (top("targets: {error: 0}"), 1, "targets.error", "No finite run"),
    (top("targets: {on_time: {share: 100%, within: 1h}}"), 1, "targets.on_time.share", "use `makespan`"),
    (top("name: Ward: A"), 1, None, "quote text that has a colon"),
    (("    service", "\tservice"), 9, None, "indented with a tab"),
    (("dispatch:", "---\ndispatch:"), 14, None, "second document"),
    (top("name: !!python/name:os.getcwd"), 1, None, "tag"),
    (top("name: *ward"), 1, None, "refers to nothing"),
    (top("name: &me [*me]"), 1, None, "refers to nothing"),
    (task("prevalence: \x07"), 5, None, "cannot be read as YAML"),
]


@pytest.mark.parametrize(("edits", "line", "key", "words"), REFUSALS, ids=[row[0][-1] for row in REFUSALS])
def test_a_fault_gives_one_problem_at_its_place(edited, refused, edits, line, key, words):
    (problem,) = refused(edited, *edits)
    assert (problem.file, problem.line, problem.key) == ("ward.yaml", line, key)
    assert words in str(problem)


def test_all_problems_come_at_once_in_the_order_of_the_file(edited, refused):
    problems = refused(
        edited,
        *top("warmup: 3d"),
        *task("prevalance: 30%"),
        *("0.85", "85", "10min", "10", "staff: 3", "staff: -3"),
        *("dispatch:", "  nurses: {staff: 2, sensitivity: 0.9}\ndispatch:"),
        *rule("labels_per_task: 4"),
    )
    assert [(problem.line, problem.key) for problem in problems] == [
        (1, "warmup"),
        (5, "tasks.prevalance"),
        (8, f"{GROUP}.accuracy"),
        (9, f"{GROUP}.service"),
        (11, f"{DAY}.staff"),
        (13, "predictors.nurses"),
        (16, "dispatch.labels_per_task"),
    ]
    assert str(problems[2]).startswith("ward.yaml, line 8: predictors.doctors.accuracy: A share lies between")


def test_a_dropped_shift_is_not_taken_for_an_empty_rota(edited, refused):
    (problem,) = refused(edited, 'start: "07:00"', "start: dawn", "staff: 1", "staff: 0")
    assert problem.key == f"{DAY}.start"


def test_a_flood_of_problems_is_cut_short_and_counted(read, refused, ward_text):
    problems = refused(read, ward_text + "".join(f"key{number}: 1\n" for number in range(200)))
    assert (len(problems), problems[-1].cause) == (51, "150 more problems follow.")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "empty"),
        ("# nothing yet\n", "empty"),
        ("task,worker,label\n1,2,3\n", "holds no keys"),
        (b"PK\x03\x04\x00\x00\x08\x00" + bytes(range(256)), "not a text file"),
        ("suppliers: {}", "crowdsim buy"),
    ],
)
def test_a_file_that_is_no_scenario(read, refused, content, words):
    (problem,) = refused(read, content)
    assert problem.file == "ward.yaml"
    assert words in str(problem)


@pytest.mark.parametrize(
    ("name", "words"),
    [("medicl", "Did you mean medical?"), ("ward", "Did you mean ward.yaml?"), (".", "a folder"), ("x" * 999, "file")],
)
def test_a_name_that_leads_to_no_file(ward, refused, name, words):
    ward()
    assert words in str(refused(crowdsim.load, name)[0])


def test_a_shipped_name_beside_an_edited_copy_warns(tmp_path, monkeypatch, recwarn):
    monkeypatch.chdir(tmp_path)
    copy = crowdsim.new("medical")
    crowdsim.load("medical")
    copy.write_bytes(copy.read_bytes().replace(b"per_hour: 5 ", b"per_hour: 9 "))
    assert crowdsim.load(Path("medical.yaml")).tasks.arrivals.hourly == 9
    assert not recwarn.list
    with pytest.warns(InputWarning, match="not your medical.yaml"):
        assert crowdsim.load("medical").tasks.arrivals.hourly == 5


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (["dispatch.confidence=null", "tasks.prevalence=1"], "write 1%"),
        (["dispatch.confidence=null", "tasks.prevalence=0"], "known before anyone looks"),
        (["targets.error=1"], "always met"),
        ([f"{GROUP}.absence=1", "predictors.nurses={accuracy: 0.8, staff: 3}"], "nobody of doctors ever comes"),
        ([f"{GROUP}.accuracy={{beta: [0.85, 0.05]}}"], "not a mean and a spread"),
        ([f"{GROUP}.accuracy={{lognormal: {{mean: 0.9, sd: 0.1}}}}"], "above 100%"),
        ([f"{GROUP}.accuracy={{mixture: [[1, 0.8], [1, {{exponential: 0.8}}]]}}"], "above 100%"),
        ([f"{GROUP}.to_label=2"], "Nobody may give label number 3 on an item"),
        ([f"{GROUP}.to_label=2", "domain=medical"], "Nobody may give opinion number 3 on a case"),
        (["targets.missed=95%"], "If that many should be right, write 5%."),
        ([f"{GROUP}.accuracy=15%"], "worse than a guess"),
        ([f"{GROUP}.shifts.day.start=9:00", f"{GROUP}.shifts.day.end=5:00"], "same day, write 17:00"),
        (["tasks.prevalence=null", "tasks.classes={a: {share: 0.1, prevalence: 0.3}, b: {share: 0.9}}"], "class b has"),
    ],
)
def test_a_likely_slip_is_accepted_with_a_warning(ward, settings, words):
    (warning,) = scenario_warnings(ward(*settings))
    assert words in warning


def test_sound_values_get_no_warning(ward):
    assert scenario_warnings(ward(f"{GROUP}.accuracy={{gamma: {{mean: 0.8, sd: 0.05}}}}", "targets.error=1%")) == []
    assert scenario_warnings(ward(f"{GROUP}.shifts.night.staff=0")) == []


def test_a_target_on_sensitivity_is_pointed_to_missed():
    with pytest.raises(crowdsim.InputError, match="write missed: 5%"):
        crowdsim.load("medical", {"targets.sensitivity": "95%"})
