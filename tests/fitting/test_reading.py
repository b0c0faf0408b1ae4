import json
import re

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from crowdsim.errors import InputError
from crowdsim.fitting.reading import Hints, read_export
from crowdsim.fitting.reading.layouts import wide

LONG = "task,worker,label,truth\n1,ann,{1},{1}\n1,bo,{0},{1}\n2,ann,{0},{0}\n2,bo,{0},\n3,bo,{1},\n"
CLEAN = LONG.format(0, 1)
LABELS = [(0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 1, 0), (2, 1, 1)]
TRUTH = [1, 0, -1]


def triples(export):
    labels = export.labels
    return list(zip(labels.task.tolist(), labels.worker.tolist(), labels.label.tolist(), strict=True))


def assert_is_the_clean_file(export):
    assert (triples(export), export.labels.truth.tolist()) == (LABELS, TRUTH)


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        ("0", "1"),
        ("-1", "+1"),
        ("false", "TRUE"),
        ("No", "yes"),
        ("0.0", "1.0"),
        ("-", "+"),
        ("0.000e+00", "1.000e+00"),
        ("No.", "ｙｅｓ"),
        ("N", "Y"),
        ("não", "Sim"),
        ("Nee", "Ja"),
        ("нет", "да"),
        ("否", "是"),
        ("FALSO", "VERDADERO"),
        ("FAŁSZ", "PRAWDA"),
        ("όχι", "ναι"),
    ],
)
def test_spellings_of_yes_and_no(read, no, yes):
    export = read(LONG.format(no, yes))
    assert_is_the_clean_file(export)
    assert (export.positive, export.negative) == ([yes], [no])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("task,worker,label,truth", "Case ID,Reader Name,Answer,Ground Truth"),
        CLEAN.replace("label", "said"),
        CLEAN.replace("2,bo", "2, Bo "),
        CLEAN.replace("3,bo,1,", "3,bo,Yes,NA"),
        "Reads, week 3, final, v2\n\n" + CLEAN.replace(",", ";"),
        "\n".join([CLEAN.splitlines()[0], *reversed(CLEAN.splitlines()[1:])]),
        "task,ann,bo,truth\n1,1,0,1\n2,0,0,0\n3,,1,\n",
        "scan,age,ann,bo,Consensus,gold\na,61,yes,no,yes,1\nb,47,no,no,no,0\nc,55,,yes,yes,\n",
        "task,ann,bo,truth\n1,Y,0,1\n2,N,0,0\n3,,1,\n",
        CLEAN.replace("2,bo,0", "２,bo,０"),
        "task,ann,bo,Truth (biopsy)\n1,1,0,1\n2,0,0,0\n3,NA,1,NA\n",
        CLEAN.replace("truth", "y_true") + "3,ann,NULL,\n",
        "Reader,q1,q2,q3\nann,1,0,\nbo,0,0,1\nTruth,1,0,\n",
        "ann,bo,truth\n1,0,1\n0,0,0\n,1,\n",
        "task,ann,bo,truth\n1,1,0,1\n2,0,0,0\n3,,1,\nTotal,1,1,7\n",
    ],
)
def test_other_layouts_of_the_same_labels(read, text):
    assert_is_the_clean_file(read(text))


def test_a_wide_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Audit"],
        [],
        ["case", "ann", "bo", "truth"],
        [1, True, False, 1],
        [2, False, False, 0],
        [3, None, True],
    ]:
        book.active.append(row)
    book.save(tmp_path / "audit.xlsx")
    export = read_export(tmp_path / "audit.xlsx", Hints())
    assert_is_the_clean_file(export)
    assert export.columns["worker"] == ["ann", "bo"]


def test_readers_can_be_listed(read):
    assert_is_the_clean_file(read("task,ann,urgent,bo,truth\n1,1,1,0,1\n2,0,1,0,0\n3,,0,1,\n", worker="ann,bo"))


def test_a_forms_responses_have_a_row_for_each_person(read):
    form = "Timestamp,Email,Case 1,Case 2,Case 3\n9:00,ann,1,0,\n9:05,bo,0,0,1\n9:10,key,1,0,\n"
    with pytest.raises(InputError, match=r"could be a task or a person.*--worker"):
        read(form)
    export = read(form, worker="Email", truth="key")
    assert_is_the_clean_file(export)
    assert export.warnings == ['These columns were not taken for tasks: "Timestamp".']


def test_a_reader_may_be_called_gold(read):
    assert read("task,Dr Gold,Dr Fox\n1,1,0\n2,0,0\n", worker="Dr Gold,Dr Fox").labels.workers == 2


def test_a_programs_blank_is_an_answer_if_the_user_names_it(read):
    assert read("task,worker,label\n1,a,NA\n1,b,EU\n", positive=["NA"]).labels.label.tolist() == [1, 0]


def test_names_are_text(read):
    export = read("task,worker,label\n7,NA,1\n007,NA,0\n900,null,1\n")
    assert (export.labels.tasks, export.worker_names) == (3, ["NA", "null"])


def test_case_tells_names_apart_when_both_label_one_task(read):
    assert read("task,worker,label\n1,aB,1\n1,Ab,0\n").labels.workers == 2


def test_the_first_of_repeated_labels_counts(read):
    export = read("task,worker,label\n1,a,1\n1,a,0\n1,a,0\n")
    assert (triples(export), export.dropped) == ([(0, 0, 1)], {"repeat": 2})
    assert triples(read("task,worker,label,time\n1,a,1,2024-05-01 10:00\n1,a,0,2024-05-01 09:00\n")) == [(0, 0, 0)]


def test_every_row_is_used_or_counted(read):
    export = read(CLEAN + ",ann,1,\n4,,1,\n4,ann,,\n4,bo,Skip,\n3,bo,0,\n", ignore=["skip"])
    assert_is_the_clean_file(export)
    assert export.dropped == {"no task": 1, "no worker": 1, "no answer": 1, "ignored": 1, "repeat": 1}


def test_once_positive_is_given_every_other_answer_is_negative(read):
    export = read("task,worker,label\n1,a,cat\n1,b,dog\n1,c,Fox\n1,d,?\n", positive=["CAT", "fox"], ignore=["?"])
    assert (export.positive, export.negative, export.labels.label.tolist()) == (["Fox", "cat"], ["dog"], [1, 0, 1])


def test_truth_spelt_another_way_is_never_all_negative(read):
    text = "task,worker,label,truth\n1,a,{1},1\n2,a,{0},0\n"
    assert read(text.format("no", "yes"), positive=["yes"]).labels.truth.tolist() == [1, 0]
    with pytest.raises(InputError, match=r"line 2: .*not among the answers"):
        read(text.format("clear", "sick"), positive=["sick"])
    assert read(text.format("clear", "sick"), positive=["sick", "1"]).labels.truth.tolist() == [1, 0]


def test_a_truth_file(read, save):
    labels = CLEAN.replace(",truth", ",note")
    export = read(labels, truth_file=save("no.,biopsy\n1,yes\n2,no\n9,no\n", "truth.csv"))
    assert_is_the_clean_file(export)
    assert '"9"' in export.warnings[0]
    assert_is_the_clean_file(read(labels, truth_file=save("task,truth\n1.0,1.0\n2.0,0.0\n", "truth.csv")))
    for other in ("1,1\n2,0\n", "biopsy,accession\n1,1\n0,2\n", ",Fall,Ergebnis\n0,1,ja\n1,2,nein\n"):
        assert_is_the_clean_file(read(labels, truth_file=save(other, "truth.csv")))
    with pytest.raises(InputError, match="gives no true answer"):
        read(labels, truth_file=save("task,truth\n1,\n", "truth.csv"))
    with pytest.raises(InputError, match=r"truth\.csv.*no task that has labels"):
        read(labels, truth_file=save("task,truth\n001,1\n", "truth.csv"))


@pytest.mark.parametrize(
    ("text", "hints", "message"),
    [
        (CLEAN + "4,ann,maybe,\n", {}, r'"0" \(3\), "1" \(2\), "maybe" \(1\).*--ignore "maybe"'),
        (CLEAN + "4,ann,-1,\n", {}, "not a plain yes or no"),
        (CLEAN + "".join(f"4,w{n},answer {n},\n" for n in range(19)), {}, "At most 20 answers"),
        (LONG.format(1, 2), {}, "--positive"),
        (CLEAN, {"positive": ["yse"]}, 'No answer is "yse"'),
        (CLEAN, {"label": "lable"}, 'no column "lable"'),
        (CLEAN, {"truth": "label", "label": "label"}, "two roles"),
        (CLEAN + "1,cy,1,0\n", {}, 'line 7: .*task "1" another truth'),
        ("task,worker,q1,q2\n1,a,1,0\n1,b,0,1\n2,a,0,1\n", {}, '"q1", "q2" could hold the answers.*--label'),
        ("case,image,worker,label\n1,x,a,1\n1,y,a,0\n", {}, "--task"),
        ("pic,who,said,right\n1,a,1,1\n1,b,0,1\n2,a,0,0\n2,b,0,0\n", {}, "--task, --worker and --label"),
        ("task,worker,label\n1,,1\n1,,0\n", {}, 'Nothing is in "worker"'),
        (
            "case,first,said 1,second,said 2\n1,Al,1,Bo,0\n2,Bo,0,Al,0\n3,Al,0,Bo,1\n",
            {"positive": ["1"]},
            '"first" and "said 1" have no value in common',
        ),
        ("1,ann,1\n1,bo,0\n2,ann,0\n", {}, "no header"),
        ("task,ann,bo,Biopsy\n1,1,0,1\n2,0,0,0\n3,1,1,1\n", {}, 'add --truth "Biopsy"'),
        ("name,a,b,c,d\nann,1,0,1,0\nbo,0,0,1,1\ncy,1,0,1,1\n", {}, '--task "name" if .* --worker "name" if'),
        ("task,ann,ann\n1,1,0\n2,0,0\n3,1,1\n", {}, '2 columns are named "ann"'),
        ("task,worker,label,started\n1,a,1,03/04/2024 10:00\n", {}, "--dates day-first"),
        ("task,worker,label\n1,a,\n", {"label": "label"}, r"No row can be used \(1 no answer\)"),
        ('[{"annotations": [1]}]', {}, "not a list of tasks with annotations"),
        ('[{"id": 1,\n', {}, "line 2: This is not valid JSON"),
        ('[{"a":' * 100_000, {}, "JSON"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_ambiguous_or_broken_is_refused(read, text, hints, message):
    with pytest.raises(InputError, match=message):
        read(text, **hints)


def test_the_limit_counts_the_labels_of_a_wide_sheet(read, monkeypatch):
    monkeypatch.setattr(wide, "MAX_ROWS", 5)
    with pytest.raises(InputError, match="labels"):
        read("task,ann,bo\n1,1,0\n2,0,0\n3,1,1\n")


MTURK = "HITId,AssignmentId,WorkerId,AssignmentStatus,AcceptTime,SubmitTime,Answer.cat,Answer.comment,Approve\n"


def test_mturk_across_the_end_of_summer_time(read):
    times = "Sun Nov 04 01:59:30 PDT 2018,Sun Nov 04 01:00:30 PST 2018"
    export = read(f"{MTURK}h1,a1,w1,Approved,{times},Yes,\nh1,a2,w2,Rejected,{times},No,fun\n")
    assert (export.times.elapsed.tolist(), export.dropped) == ([60], {"rejected": 1})


def test_a_page_shares_its_time_also_with_answers_left_out(read):
    page = "2024-05-01 09:00:00,2024-05-01 09:01:30"
    export = read(f"task,worker,label,started,submitted\n1,a,1,{page}\n2,a,0,{page}\n3,a,?,{page}\n", ignore=["?"])
    assert export.times.service.tolist() == [30, 30]


def test_a_time_that_is_missing_leaves_its_label(read):
    export = read("task,worker,label,seconds\n1,a,1,12\n2,a,0,N/A\n")
    assert export.times.service.tolist() == pytest.approx([12, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Time taken (s)", "45"),
        ("duration_ms", "45000"),  # which is also a spreadsheet's number for a day in 2023
        ("Reading time (min)", "0.75"),
        ("Duration", "0:00:45"),
        ("Start date,Completion time (UTC)", "2024-05-01 09:00:00,2024-05-01 09:00:45"),
        ("created_at,start_ts,end_ts", "2024-04-01 08:00:00,1714554000,1714554045"),
    ],
)
def test_other_ways_to_say_how_long_a_label_took(read, heading, cells):
    export = read(f"task,worker,label,{heading}\n1,a,1,{cells}\n")
    assert (export.times.elapsed.tolist(), export.warnings) == ([45], [])


def test_a_tasks_own_time_is_not_taken_for_a_labels(read):
    rows = "".join(f"1,{who},1,2024-04-01 08:00,2024-05-01 09:0{at}\n" for at, who in enumerate("ab"))
    assert read("task,worker,label,created_at,time\n" + rows).columns["submitted"] == ["time"]


def test_a_spreadsheet_error_is_not_silently_negative(read):
    assert '"#REF!" was counted as negative' in read(CLEAN + "4,ann,#REF!,\n", positive=["1"]).warnings[0]


def test_tasks_held_at_once_are_not_timed_twice(read):
    export = read("task,worker,label,date,start,end\n1,a,1,2024-05-01,9:00,9:01\n2,a,0,2024-05-01,9:00,9:03\n")
    assert (export.times.elapsed.tolist(), export.times.service.tolist()) == ([60, 180], [60, 120])


@pytest.mark.parametrize(
    "respell",
    [
        str,
        lambda name: re.sub(r"[_:.]", " ", name).strip().title(),
        lambda name: re.sub("^_", "X_", name).replace(":", "."),
    ],
    ids=["as saved", "as words", "by R"],
)
def test_platforms_give_truth_and_drop_what_they_disown(read, respell):
    def respelt(text):
        header, rest = text.split("\n", 1)
        return read(re.sub(r"[^,\t]+", lambda name: respell(name[0]), header) + "\n" + rest)

    mturk = respelt(MTURK + "1,a1,a,Approved,,,Yes\n1,a2,b,Approved,,,No\n1,a3,c,Rejected,,,No\n2,a4,a,Approved,,,No\n")
    assert (triples(mturk), mturk.dropped) == (LABELS[:3], {"rejected": 1})
    appen = respelt(
        "_unit_id,_id,_worker_id,_tainted,topic,cat,cat_gold\n"
        "1,91,a,false,x,yes,yes\n1,92,b,false,x,No,yes\n1,93,c,true,x,No,yes\n2,94,a,false,y,No,\n"
    )
    toloka = respelt(
        "INPUT:x\tOUTPUT:cat\tGOLDEN:cat\tASSIGNMENT:worker_id\tASSIGNMENT:status\n"
        "1\t1\t1\ta\tAPPROVED\n1\t0\t1\tb\tAPPROVED\n1\t\t1\tc\tEXPIRED\n2\t0\t\ta\tSUBMITTED\n"
    )
    for export, reason in [(appen, "tainted"), (toloka, "expired")]:
        assert (triples(export), export.labels.truth.tolist(), export.dropped) == (LABELS[:3], [1, -1], {reason: 1})


def test_a_trimmed_export_still_drops_what_was_disowned(read):
    export = read("task,worker,label,Tainted,Assignment status\n1,a,1,no,Approved\n1,b,0,WAHR,\n1,c,0,,Rejected\n")
    assert (triples(export), export.dropped) == (LABELS[:1], {"tainted": 1, "rejected": 1})


def test_label_studio(read):
    def annotation(person, *paths, **more):
        result = [
            {"from_name": "topic", "value": {"taxonomy": list(paths)}},
            {"from_name": "clear", "value": {"choices": ["Yes"]}},
            {"from_name": "topic", "value": {"start": 1, "end": 4, "taxonomy": [["Pet", "Cat"]]}},
            {"from_name": "names", "value": {"start": 1, "end": 4, "labels": ["Cat"]}},
        ]
        return {"completed_by": person, "result": result, "lead_time": 12.5, **more}

    first = [annotation({"id": 1}, ["Car"], ["Pet", "Cat"], ground_truth=True), annotation(2, ["Pet", "Dog"])]
    second = [annotation(1, ["Car"]), annotation(2, ["Car"], was_cancelled=True)]
    text = json.dumps([{"id": 1, "annotations": first}, {"id": 2, "annotations": second}])
    for positive in ("cat", "Pet > Cat"):
        export = read(text, label="topic", positive=[positive])
        assert (triples(export), export.dropped) == (LABELS[:3], {"cancelled": 1})
    assert export.times.service.tolist() == [12.5] * 3
    scored = read(text, label="topic", positive=["Pet"], truth="ground_truth")
    assert (scored.labels.truth.tolist(), scored.dropped) == ([1, -1], {"cancelled": 1, "ground truth": 1})
    with pytest.raises(InputError, match=r'several questions.*--label: "clear", "topic"\.'):
        read(text)
    with pytest.raises(InputError, match="Spans and regions are not labels"):
        read(text, label="names")


WORDS = [
    "task",
    "worker",
    "label",
    "truth",
    "id",
    "time",
    "seconds",
    "ann",
    "bo",
    "0",
    "1",
    "yes",
    "",
    "2024-05-01 9:00",
]


@settings(
    derandomize=True, deadline=None, max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), st.lists(st.lists(st.sampled_from(WORDS[7:]), max_size=5))
)
def test_any_table_gives_labels_or_a_message(read, header, rows):
    try:
        labels = read("\n".join(",".join(row[: len(header)]) for row in [header, *rows])).labels
    except InputError as error:
        assert "labels.csv" in str(error)
    else:
        assert set(labels.label) <= {0, 1} and np.all(labels.per_task > 0)


@pytest.mark.parametrize(
    ("file", "hints", "expected"),
    [
        ("mturk.csv", {"ignore": ["Cannot Determine"]}, {"labels": 49, "tasks": 17, "dropped": {"ignored": 2}}),
        ("appen.csv", {}, {"labels": 1000, "positive": 564, "tasks": 50}),
        ("appen_with_gold.csv", {"positive": ["yes_direct"]}, {"dropped": {"tainted": 456}, "truth": True}),
        ("toloka.tsv", {"positive": ["2", "3"]}, {"dropped": {"expired": 445}, "truth": True}),
        ("label_studio.json", {"label": "Category", "positive": ["Arrested"]}, {"labels": 383, "positive": 232}),
    ],
)
def test_real_exports(public, file, hints, expected):
    export = read_export(public / "exports" / file, Hints(**hints))
    labels = export.labels
    found = {"labels": len(labels), "positive": labels.label.sum(), "tasks": labels.tasks}
    found |= {"dropped": export.dropped, "truth": len(labels.known) > 0}
    assert {key: found[key] for key in expected} == expected


def test_a_real_third_answer_is_listed(public):
    with pytest.raises(InputError, match=r'"Yes" \(35\), "No" \(14\), "Cannot Determine" \(2\)'):
        read_export(public / "exports" / "mturk.csv", Hints())


def test_a_time_in_minutes_and_seconds_is_read_and_said_to_be(read):
    export = read("task,worker,label,duration\n1,a,1,1:30\n2,a,0,0:45\n")
    assert export.times.service.tolist() == [90, 45] and "1:30 was read as minutes and seconds" in export.warnings[0]


def test_a_column_of_times_is_not_lost_for_its_first_cell(read):
    text = "task,worker,label,time taken (s)\n1,a,1,{}\n2,a,0,45\n"
    assert read(text.format("1.25E+01")).times.service.tolist() == [12.5, 45]
    for cell in ("#REF!", "12 s"):
        with pytest.raises(InputError, match=f'line 2: "{cell}" in column "time taken'):
            read(text.format(cell))
