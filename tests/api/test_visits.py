"""A run's visits, what its collisions wanted, and the graph without those who never labelled."""

import crowdsim

CROWD = {
    "tasks": {"count": 20},
    "predictors": {
        "crowd": {"accuracy": 0.6, "arrivals": {"per_hour": 10}, "capacity": 3, "gold": {"trials": 4, "pass_mark": 0.7}}
    },
    "dispatch": {"confidence": "90%", "max_labels": 5},
}


def test_each_label_lies_within_its_visit():
    one = crowdsim.simulate(CROWD, "oldest", engine="simpy")
    visits = one.visits.set_index("predictor")
    assert (visits["capacity"] == 3).all()
    assert visits["labels"].tolist() == one.predictors["labels"].tolist()
    own = visits.loc[one.assignments["predictor"]].reset_index()
    assert one.assignments["start"].between(own["start"], own["end"]).all()


def test_a_collision_wanted_a_task_that_the_person_had_labelled():
    rows = crowdsim.simulate(CROWD, "oldest", engine="simpy").assignments
    assert rows["collision"].any()
    assert rows["wanted"].notna().tolist() == rows["collision"].astype(bool).tolist()
    for place, row in rows[rows["collision"] == 1].iterrows():
        earlier = rows[:place]
        assert row["wanted"] in earlier["task"][earlier["predictor"] == row["predictor"]].tolist()


def test_the_graph_can_leave_out_the_idle():
    one = crowdsim.simulate(CROWD, "oldest", engine="simpy")
    idle = {f"p{number}" for number in one.predictors.query("labels == 0")["predictor"]}
    assert idle
    assert set(one.graph()) - set(one.graph(idle=False)) == idle
