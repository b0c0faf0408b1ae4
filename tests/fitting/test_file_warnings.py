import pandas as pd
import pytest

from benchmarks.simulated_export import simulate_job

ROWS = simulate_job(0, tasks=120, people=5, labels=5, correlation=0).rows
UNTOLD = ROWS.drop(columns="truth")
WIDE = ROWS.pivot(index="task", columns="worker", values="label").add_prefix("Dr ").reset_index()
TRUTH = ROWS.groupby("task").truth.first().astype(int)
# Every other task of each class, so it says nothing of the truth.
UNRELATED = TRUTH.groupby(TRUTH).cumcount() % 2


@pytest.mark.parametrize("rows", [ROWS, UNTOLD, WIDE, WIDE.assign(truth=TRUTH), ROWS.assign(video_duration=30)])
def test_a_clean_file_raises_no_doubt(read, rows):
    assert read(rows).warnings == []


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (ROWS.rename(columns={"truth": "Befund"}), 'add --truth "Befund"'),
        (
            pd.concat([UNTOLD, TRUTH.rename("label").reset_index().assign(worker="gold")]),
            '"gold" was taken for a person',
        ),
        (ROWS.assign(truth=1 - ROWS.truth), "wrong more often than a coin"),
        (UNTOLD.assign(gold=ROWS.task.map(UNRELATED)), "which tasks are tests"),
        (ROWS.assign(label=1), "no blank cell means no"),
        (WIDE.assign(urgent=UNRELATED), 'The answers of "urgent" agree with the rest no more than chance'),
        (ROWS.assign(status=["Rejected", "Approved"] * 300), '300 rows have "Rejected"'),
        (pd.concat([UNTOLD, UNTOLD]), "one question only"),
        (ROWS.assign(duration=30), '"duration" is not used, as it gives no unit'),
        (ROWS.assign(Beginn="2024-05-01 09:00"), 'The times in "Beginn" are not used'),
    ],
    ids=range(10),
)
def test_what_may_have_been_misread_is_pointed_out(read, rows, warning):
    (found,) = read(rows).warnings
    assert warning in found
