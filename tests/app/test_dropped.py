"""How a dropped file is read can be corrected."""

import re

from benchmarks.simulated_export import simulate_job


def test_several_answers_can_be_folded_and_kept_apart_again(app):
    rows = simulate_job(0, tasks=30, people=4, labels=3).rows.drop(columns="truth")
    pets = (rows.label + rows.task % 2).map({0: "cat", 1: "dog", 2: "fish"})
    app.request("/upload", "PUT", rows.assign(label=pets).to_csv(index=False).encode(), name="three.csv")
    app.once_it_shows("Use it", "dropped", "three.csv")
    for meaning, others in (("positive", "negative"), ("own", "own")):
        app.act("read_as", "three.csv", seen="-", what="answer", key="dog", value=meaning)
        page = app.once_it_shows("Use it", "dropped", "three.csv")
        assert re.search(r'“cat”.*?value="(\w+)" selected', page, re.DOTALL)[1] == others
