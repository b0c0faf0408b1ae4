"""What another front end needs of the public names: results in words, faults by key, and frozen scenarios."""

import ast
import copy
import inspect
import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import is_dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
from pydantic import BaseModel

import crowdsim

HOW = {"engine": "simpy", "jobs": 1}
NIGHT = {"start": "22:00", "end": "6:00", "staff": 2}
WARD = {
    "duration": "2d",
    "replications": 2,
    "tasks": {"arrivals": {"per_hour": 2}},
    "predictors": {"dr. Lee": {"accuracy": 1, "shifts": {"night": NIGHT}, "cost": {"per_hour": 10}}},
    "dispatch": {"policies": "uni", "labels_per_task": 1},
    "targets": {"cost": 1000},
}
CALLS = [name for name in crowdsim.__all__ if inspect.isfunction(getattr(crowdsim, name))]
EXAMPLES = ["medical", "patrol", "crowd", "screening"]


def test_type_checkers_see_the_names_that_are_exported():
    tree = ast.parse(Path(crowdsim.__file__).read_text(encoding="utf-8"))
    block = next(node for node in tree.body if isinstance(node, ast.If))
    assert {name.name for line in block.body for name in line.names} == set(crowdsim.__all__) - {"__version__"}


def test_a_result_gives_its_answer_in_words_and_tables():
    """Two posts of eight hours, seven nights a week, at 10 an hour."""
    result = crowdsim.run(WARD, **HOW)
    answer = result.answer
    assert isinstance(result, crowdsim.RunResult) and isinstance(answer, crowdsim.Answer)
    assert answer.tone == "missed" and "1,000" in answer.headline
    assert (answer.key_figures[0].value, answer.key_figures[0].verdict) == ("1,120", "missed")
    assert "1,120" in answer.tables[0].rows[0][1]
    assert answer.headline in result.to_html() and json.loads(result.to_json()) == result.to_dict()


@pytest.mark.parametrize("call", [*CALLS, "Forecaster"])
def test_an_unknown_argument_is_refused_by_its_name(call):
    with pytest.raises(TypeError, match="seconds_so_far"):
        getattr(crowdsim, call)(seconds_so_far=1)


@pytest.mark.parametrize(("given", "hint"), [("job", "`jobs`"), ("polices", "`policies`"), ("seed", "load(")])
def test_the_refusal_says_what_was_meant(given, hint):
    with pytest.raises(crowdsim.InputError) as refusal:
        crowdsim.run(WARD, **{given: 1})
    (problem,) = refusal.value.problems
    assert problem.path == (given,) and hint in problem.remedy


def test_a_problem_has_its_keys_path_even_where_a_name_holds_a_dot(tmp_path):
    keys = copy.deepcopy(WARD)
    keys["predictors"]["dr. Lee"]["shifts"]["night"]["days"] = ["mon", "someday"]
    (tmp_path / "ward.yaml").write_text(json.dumps(keys))
    with pytest.raises(crowdsim.InputError) as refusal:
        crowdsim.load(tmp_path / "ward.yaml", {"tasks.prevalence": 85})
    assert {problem.path for problem in pickle.loads(pickle.dumps(refusal.value)).problems} == {
        ("predictors", "dr. Lee", "shifts", "night", "days", 1),
        ("tasks", "prevalence"),
    }


def parts_of(value):
    yield value
    if isinstance(value, BaseModel) or is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict | tuple | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts_of(inner)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_no_part_of_a_scenario_or_of_its_copy_can_be_changed(name, copied):
    scenario = crowdsim.load(name)
    assert copied(scenario) == scenario
    for part in parts_of(copied(scenario)):
        assert not isinstance(part, list | set)
        if isinstance(part, dict):
            key = next(iter(part))
            for change, *arguments in [("__setitem__", key, 1), ("pop", key), ("clear",), ("__ior__", {})]:
                with pytest.raises(TypeError, match="load"):
                    getattr(part, change)(*arguments)
        elif isinstance(part, BaseModel) or is_dataclass(part):
            with pytest.raises((ValueError, AttributeError)):
                setattr(part, next(iter(vars(part))), 1)


@pytest.mark.parametrize("source", [*EXAMPLES, WARD])
def test_a_scenarios_yaml_loads_as_the_same_scenario(source, tmp_path):
    scenario = crowdsim.load(source, {"name": "no: 22:00 # Ärzte"})
    (tmp_path / "again.yaml").write_text(scenario.to_yaml(), encoding="utf-8")
    assert json.dumps(crowdsim.load(tmp_path / "again.yaml").resolved()) == json.dumps(scenario.resolved())


def test_two_threads_draw_the_pages_that_one_would():
    """Whenever a thread is inside a figure, the other gets a moment to start one, or to finish its own."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    results = [crowdsim.bounds(crowdsim.load("crowd", {"dispatch.labels_per_task": labels})) for labels in (3, 4)]
    alone, settings = [result.to_html() for result in results], dict(mpl.rcParams.copy())
    add_subplot, pauses = Figure.add_subplot, iter([0.3, 1.0])

    def slowly(figure):
        time.sleep(next(pauses, 0))
        return add_subplot(figure)

    with mpl.rc_context(), patch.object(Figure, "add_subplot", slowly), ThreadPoolExecutor(2) as threads:
        together = list(threads.map(crowdsim.Result.to_html, results))
        assert dict(mpl.rcParams.copy()) == settings
    assert together == alone and all("<img" in page for page in alone)
