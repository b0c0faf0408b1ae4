import numpy as np
import pandas as pd
import pytest

import crowdsim

TASKS = 400
RATES = {"ann": 0.95, "bo": 0.95, "cy": 0.92, "di": 0.92, "eve": 0.9, "flo": 0.9, "gus": 0.9}
RATES |= {"weak": 0.7, "coin": 0.5, "contrary": 0.15}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """Each person is right on exactly their share of the tasks."""
    random, truth = np.random.default_rng(0), np.arange(TASKS) % 2
    sheet = {who: truth ^ (random.permutation(TASKS) >= rate * TASKS) for who, rate in RATES.items()}
    sheet |= {"nay": 0, "new": np.where(np.arange(TASKS) < 2, (1 - truth).astype(str), "")}
    path = tmp_path_factory.mktemp("people") / "reads.csv"
    pd.DataFrame({"task": range(TASKS), **sheet, "truth": truth}).to_csv(path, index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("crowdsim.fitting.fit.backtest", lambda *_: None)  # it says nothing of any one person
        return crowdsim.fit(path, worker=",".join(sheet))


def test_those_who_stand_out_are_named_with_their_share_of_the_work(result):
    concerns = result.people.set_index("worker").concern
    assert concerns[concerns != ""].to_dict() == {
        "coin": "at chance",
        "contrary": "worse than chance",
        "nay": "always negative",
        "weak": "weak",
    }
    assert '1 person at chance gave 9% of the labels: "coin".' in result.answer.details[-1].sentences


def test_the_count_stands_beside_the_estimate(result):
    people = result.people.set_index("worker")
    assert (people.right / people.checked)[list(RATES)].to_dict() == pytest.approx(RATES)
    assert people.right["new"] == 0 and people.accuracy["new"] > 0.2


def test_without_truth_people_are_counted_against_the_others(fit):
    people = fit("task,a,b,c\n1,1,1,0\n2,0,0,0\n3,1,1,1\n4,0,1,0\n").people.set_index("worker")
    assert people[["right", "checked"]].T.to_dict("list") == {"a": [2, 2], "b": [2, 3], "c": [2, 3]}


@pytest.mark.parametrize("width", [390, 1200])
def test_the_page_lists_everyone_and_sorts_them(result, open_page, width):
    page = open_page(result.to_html(), width=width)

    def names():
        return [cell.split()[0] for cell in page.locator(".sortable tbody th").all_inner_texts()]

    assert len(names()) == 12 and "280 of 400" in page.inner_text(".sortable")
    page.get_by_role("button", name="Counted right").click()
    assert names()[:2] == ["new", "contrary"]
    page.get_by_role("button", name="Counted right").click()
    assert set(names()[:2]) == {"ann", "bo"}
    page.get_by_role("button", name="Person").click()
    assert names() == sorted(names())


def test_a_guess_in_the_reading_is_among_the_first_lines(fit):
    rows = [(task, who, task % 2) for task in range(10) for who in ("ann", "bo", "Expert")]
    result = fit(pd.DataFrame(rows, columns=["task", "worker", "label"]))
    assert 'add --truth "Expert"' in result.answer.sentences[1]
