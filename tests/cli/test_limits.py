"""Too large an input is refused before memory or time is spent, and a run that cannot progress ends."""

import json
import sys

import pytest

import crowdsim
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.scenario import limits

RUN = ("run", "tiny.yaml", "--no-report", "--json", "--jobs", "1", "--engine", "simpy")
TEAM = "predictors.team"
CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
"""
WALK_INS = {f"{TEAM}.staff": None, f"{TEAM}.arrivals.per_hour": 1000}
NOBODY_PASSES = {f"{TEAM}.accuracy": 0.5, f"{TEAM}.gold": {"trials": 100, "pass_mark": 1}}


@pytest.fixture
def capped(in_subprocess):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on memory")
    return lambda settings, *more: in_subprocess(
        *RUN, *(f"--set={key}={json.dumps(value)}" for key, value in settings.items()), *more, before=CAPS
    )


def mixture(depth):
    return {"mixture": [[1, mixture(depth - 1)]]} if depth else "1min"


FILES = {
    "size": ("#" * 1_000_000, "over the limit of 1 MB"),
    "aliases": (
        "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
        "more than 100,000 values",
    ),
    "aliases of a long text": (f"a: &a '{'x' * 500_000}'\nname: [{'*a,' * 90_000}]", "more than 100,000 values"),
    "nesting": ("a: " + "[" * 900_000, "nested more than 20 deep"),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_limits_on_a_file_cannot_be_lifted(capped, tiny, kind):
    text, words = FILES[kind]
    tiny.write_text(tiny.read_text() + text)
    done = capped({}, "--no-limits")
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_a_file_at_its_limits_is_read(tiny):
    service = json.dumps(mixture(5))
    text = tiny.read_text().replace("1min", service)
    tiny.write_bytes(text.encode().ljust(1_000_000, b"#"))
    assert crowdsim.load(tiny).predictors["team"].service.mean == 60
    with pytest.raises(crowdsim.InputError, match="nested more than 5 deep"):
        crowdsim.load(tiny, {f"{TEAM}.service": mixture(6)})


def test_aliases_count_towards_nesting(tiny):
    tiny.write_text("a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30)))
    with pytest.raises(crowdsim.InputError, match="line 21: Values are nested more than 20 deep"):
        crowdsim.load(tiny)


def test_a_vast_scenario_gets_each_figure_and_the_way_out(capped):
    crowd = {"accuracy": 0.8, "arrivals": {"per_hour": 10**6}, "pool": 10**9}
    stream = {"tasks": {"arrivals": {"per_hour": 10**7}}, "duration": "100h", "replications": 10**9}
    done = capped(stream | {"predictors": {"crowd": crowd}, "dispatch.labels_per_task": 3})
    assert done.returncode == 2
    assert done.stderr.count("--no-limits") == 5
    for figure in (
        "1,000,000,000 replications is over the limit of 10,000.",
        "1,000,000,000 tasks in one replication is over the limit of 2,000,000.",
        "1,000,000,000 recurring people is over the limit of 1,000,000.",
        "3,000,000,000 labels in one replication is over the limit of 10,000,000.",
        "100,000,000 visits in one replication is over the limit of 10,000,000.",
    ):
        assert figure in done.stderr


def test_fifty_thousand_tasks_a_day_for_four_weeks_are_within_the_limits():
    agents = {"accuracy": 0.9, "staff": 300, "service": "2min"}
    stream = {"tasks": {"arrivals": {"per_day": 50_000}}, "duration": "4w", "dispatch": {"labels_per_task": 3}}
    assert crowdsim.check(stream | {"predictors": {"agents": agents}}).answer.tone != "missed"


ROTA = {f"{TEAM}.staff": None, f"{TEAM}.shifts.day": {"start": "8:00", "end": "9:00", "staff": 100_000}}


@pytest.mark.parametrize(
    ("settings", "key", "most", "beyond", "things"),
    [
        ({}, "replications", 10_000, 10_001, "replications"),
        ({}, "tasks.count", 2 * 10**6, 2 * 10**6 + 1, "tasks"),
        ({"tasks.count": 2000, "tasks.every": "1h"}, "duration", "1000h", "1000h 1s", "tasks"),
        ({"tasks": {"arrivals": {"per_hour": 1000}}}, "duration", "2000h", "2001h", "tasks"),
        ({}, f"{TEAM}.staff", 10**6, 10**6 + 1, "recurring people"),
        ({"tasks.count": 10**6, f"{TEAM}.staff": 20}, "dispatch.labels_per_task", 10, 10.5, "labels"),
        (WALK_INS | {"tasks.every": "1d"}, "duration", "10000h", "10001h", "visits"),
        (ROTA | {"tasks.every": "1d"}, "duration", "100d", "101d", "visits"),
        (WALK_INS | {f"{TEAM}.service": "1h"}, f"{TEAM}.arrivals.per_hour", 10**7, 10**8, "visits"),
    ],
)
def test_each_limit_lies_where_it_is_stated(tiny, settings, key, most, beyond, things):
    refuse_if_too_large(crowdsim.load(tiny, settings | {key: most}))
    with pytest.raises(crowdsim.InputError, match=f" {things} .*over the limit"):
        refuse_if_too_large(crowdsim.load(tiny, settings | {key: beyond}))


def test_shifts_are_counted_over_all_groups(tiny, monkeypatch):
    monkeypatch.setattr(limits, "SHIFTS", 2)
    shift = {"start": "8:00", "end": "9:00", "staff": 1}
    two = {f"{TEAM}.staff": None, f"{TEAM}.shifts": {"early": shift, "late": shift}}
    refuse_if_too_large(crowdsim.load(tiny, two))
    with pytest.raises(crowdsim.InputError, match="3 groups and shifts is over the limit of 2"):
        refuse_if_too_large(crowdsim.load(tiny, two | {"predictors.more": {"accuracy": 0.8, "staff": 1}}))


def test_no_limits_lifts_them(capped):
    pool = WALK_INS | {f"{TEAM}.pool": 1_000_001, "replications": 1}
    assert json.loads(capped(pool, "--no-limits").stdout)["policies"]["uni"]["labels_per_task"]["mean"] == 1


def test_running_out_of_memory_is_a_message(capped):
    done = capped({"tasks.count": 10**12}, "--no-limits")
    assert done.returncode == 2
    assert "more memory than there is" in done.stderr


@pytest.mark.parametrize(
    ("things", "settings"),
    [
        ("labels", {f"{TEAM}.accuracy": 0.51, "dispatch": {"policies": "us", "confidence": 0.999}}),
        ("visits", {f"{TEAM}.accuracy": {"beta": [50, 50]}, f"{TEAM}.gold": {"trials": 100, "pass_mark": 0.8}}),
    ],
)
def test_a_batch_is_counted_as_it_runs(tiny, monkeypatch, things, settings):
    monkeypatch.setattr(limits, things.upper(), 1000)
    scenario = crowdsim.load(tiny, WALK_INS | settings | {"duration": "6h", "replications": 1})
    with pytest.raises(crowdsim.InputError, match=f"passed the limit of 1,000 {things}"):
        crowdsim.run(scenario, engine="simpy", jobs=1)
    assert "unfinished" in " ".join(crowdsim.run(scenario, engine="simpy", jobs=1, limits=False).warnings)


@pytest.mark.parametrize(
    ("settings", "status", "reason"),
    [
        (WALK_INS | {f"{TEAM}.accuracy": 0.5, "dispatch": {"confidence": 0.9}}, 0, "takes every label for a guess"),
        (WALK_INS | NOBODY_PASSES, 2, "Practically nobody passes the test"),
        (WALK_INS | NOBODY_PASSES | {f"{TEAM}.pool": 10}, 0, "failed the test"),
        (ROTA | {f"{TEAM}.shifts.day.staff": 2, f"{TEAM}.lateness": "2h"}, 0, "too few people came"),
    ],
)
def test_a_run_that_can_never_progress_ends_with_its_reason(capped, settings, status, reason):
    done = capped(settings)
    assert done.returncode == status
    assert reason in done.stderr


@pytest.mark.parametrize(
    "too_many",
    [
        {"tasks": {"classes": {f"c{n}": {"count": 1} for n in range(1001)}}, "dispatch": {"max_labels": 1}},
        {"tasks": {"count": 1}, "dispatch": {"steps": {f"s{n}": {"by": "desk"} for n in range(31)}}},
    ],
)
def test_a_list_over_its_limit_is_the_only_problem(too_many):
    with pytest.raises(crowdsim.InputError) as refusal:
        crowdsim.load(too_many | {"predictors": {"desk": {"staff": 1, "accuracy": 0.9}}})
    assert ["over the limit" in problem.cause for problem in refusal.value.problems] == [True]
