"""Files in the shapes of real ones that are easy to misread. Where one is refused, its advice is followed."""

import gzip
import json

import pandas as pd
import pytest

from crowdsim.errors import InputError
from crowdsim.fitting.reading import Hints, read_export
from tests.advice import advised


def size(export):
    return len(export.labels), export.labels.tasks, export.labels.workers


def following_advice(path, message, **hints):
    with pytest.raises(InputError, match=message) as refusal:
        read_export(path, Hints(**hints))
    return read_export(path, Hints(**hints, **advised(refusal.value)))


@pytest.mark.parametrize(
    ("name", "labels_tasks_people"),
    [
        ("na_task.csv", (45, 15, 3)),
        ("guest_workers.csv", (20, 4, 5)),
        ("lines.jsonl", (12, 4, 3)),
        ("label_studio.csv", (120, 40, 4)),
        ("mturk_radio.csv", (120, 40, 4)),
        ("toloka_two_inputs.tsv", (180, 60, 4)),
    ],
)
def test_files_that_need_no_option(samples, tmp_path, name, labels_tasks_people):
    assert size(read_export(samples / name, Hints())) == labels_tasks_people
    (tmp_path / "packed.gz").write_bytes(gzip.compress((samples / name).read_bytes()))
    assert size(read_export(tmp_path / "packed.gz", Hints())) == labels_tasks_people


def test_a_programs_blank_is_no_task_and_no_person(samples, read):
    assert read_export(samples / "na_task.csv", Hints()).dropped == {"no task": 9}
    assert read("task,worker,label\ncat,a,1\nNULL,a,1\nNULL,a,0\n").dropped == {"no task": 2}
    assert read("task,worker,label\n1,w1,1\n1,N/A,1\n").dropped == {"no worker": 1}
    assert read("task,worker,label\n1,JB,1\n1,NA,1\n2,NA,0\n").worker_names == ["JB", "NA"]


def test_a_name_in_other_capitals_does_not_set_it_against_the_number(samples, read):
    assert size(read((samples / "guest_workers.csv").read_text().replace("heron", "HERON", 1))) == (20, 4, 5)


def test_columns_named_as_answers_are_the_readers(samples):
    export = read_export(samples / "status_columns.csv", Hints(positive=["2"]))
    assert (export.worker_names, export.labels.label.sum()) == (["ria_verdict", "sol_verdict"], 9)


@pytest.mark.parametrize("statuses", [{"included": [1, 0] * 4}, {"a": 1, "b": 1}])
def test_columns_that_may_be_statuses_are_asked_about(save, statuses):
    sheet = pd.DataFrame({"case": range(8), **statuses, "ria": [0, 1] * 4, "sol": [0, 1, 1, 1] * 2})
    assert following_advice(save(sheet), "not be readers").worker_names == ["ria", "sol"]


def test_a_case_that_was_read_twice(samples):
    assert size(following_advice(samples / "two_viewings.csv", '"case" repeats')) == (36, 12, 3)
    assert read_export(samples / "two_viewings.csv", Hints(worker="Ria,Sol,Tam")).dropped == {"repeat": 18}


def test_a_file_with_no_header(samples, save):
    export = following_advice(samples / "no_header.txt", "has no header")
    assert (export.worker_names, export.labels.truth.tolist()) == (["ria", "sol", "tam"], [1, 0, 1, 0])
    assert size(following_advice(save("1,0,1\n0,0,0\n1,1,1\n0,1,0\n1,1,0\n"), "has no header")) == (15, 5, 3)


def test_a_first_row_that_comes_again_is_kept(save):
    assert size(following_advice(save("1,1,1\n0,0,1\n1,1,1\n0,1,0\n1,1,1\n0,0,0\n"), "has no header")) == (18, 6, 3)


def test_an_expert_column_is_asked_about(save):
    export = following_advice(save("case,ria,sol,Expert\n1,1,0,1\n2,0,0,0\n3,1,1,1\n"), '"Expert" could hold the true')
    assert (export.worker_names, export.labels.truth.tolist()) == (["ria", "sol"], [1, 0, 1])


def test_an_expert_among_the_people_can_be_made_the_truth(read):
    text = "task,worker,label\n1,ria,1\n1,Expert,0\n2,ria,1\n2,Expert,1\n"
    export = read(text, **advised(read(text).warnings[0]))
    assert (export.worker_names, export.labels.truth.tolist()) == (["ria"], [0, 1])


def test_radio_buttons_are_one_question(samples, save):
    assert read_export(samples / "mturk_radio.csv", Hints()).labels.label.sum() == 64
    batch = pd.read_csv(samples / "mturk_radio.csv")
    named = batch.rename(columns={"Answer.no.on": "Answer.cat.no", "Answer.yes.on": "Answer.cat.yes"})
    two = named.assign(**{"Answer.blurred.no": True, "Answer.blurred.yes": False})
    assert following_advice(save(two), '"Answer.cat", "Answer.blurred"').labels.label.sum() == 64


def test_prodigys_label_is_its_question(read):
    record = {"_task_hash": 7, "label": "SPAM", "meta": {"source": "x"}, "_session_id": "a", "answer": "accept"}
    others = [{"_session_id": "b", "answer": "reject"}, {"_session_id": "c", "answer": "ignore"}]
    export = read("\n".join(json.dumps(record | other) for other in [{}, *others]))
    assert (export.labels.label.tolist(), export.dropped) == ([1, 0], {"skipped": 1})


def test_any_list_of_records_is_a_table(samples, read):
    rows = pd.read_csv(samples / "label_studio.csv")
    assert size(read(rows.to_json(orient="records"))) == (120, 40, 4)
    with pytest.raises(InputError, match="line 2: This is not valid JSON"):
        read('{"task": 1, "worker": "a", "label": 1}\n{"task": 1, "worker" "b"}\n')


def test_label_studios_csv_writes_several_choices_as_json(read):
    answers = ["cat", '{"choices": ["dog", "cat"]}', "dog"]
    rows = pd.DataFrame({"id": 1, "annotation_id": [1, 2, 3], "annotator": [1, 2, 3], "pet": answers})
    assert read(rows, positive=["cat"]).labels.label.tolist() == [1, 1, 0]


def test_label_studios_rejected_answers_are_dropped(read):
    def review(accepted, day):
        return {"accepted": accepted, "created_at": f"2024-05-0{day}"}

    histories = [
        {"last_action": "rejected"},
        {"reviews": [review(False, 2), review(True, 1)]},
        {"reviews": [review(False, 1), review(True, 2)]},
        {"reviews": [review(False, 1)], "last_action": "updated", "updated_at": "2024-05-03"},
    ]
    result = [{"from_name": "q", "value": {"choices": ["yes"]}}]
    annotations = [{"completed_by": who, "result": result, **each} for who, each in enumerate(histories)]
    export = read(json.dumps([{"id": 1, "annotations": annotations}]))
    assert (export.worker_names, export.dropped) == (["2", "3"], {"rejected": 2})
