"""Finding a plan, and adopting it."""

import html
import re

import crowdsim

FOUND = 'id="plan"'


def headline(page):
    return html.unescape(re.search(r'class="sentence">(.*?)</p>', page)[1])


def readers(keys, targets, labels):
    return (
        f"tasks: {{count: 30}}\npredictors: {{readers: {{{keys}, service: 1min, cost: {{per_label: 1}}}}}}\n"
        f"targets: {{{targets}}}\ndispatch: {{policies: [uni], labels_per_task: {labels}}}\n"
    )


def test_a_budget_buys_the_most_accurate_plan(app, ward):
    """90 buys 30 tasks three labels each."""
    ward.write_text(readers("staff: 5, accuracy: 75%", "cost: 90", labels=1))
    app.act("lock", ward.name, key="predictors.readers.staff", value=True)
    app.press("Find the most accurate plan", "plan", ward.name)
    page = app.once_it_shows(FOUND, "plan", ward.name)
    assert "with 3 labels per" in headline(page) and "is the proposal" not in page
    app.press("Adopt it", "plan", ward.name)
    adopted = ward.with_stem(f"{ward.stem}--most accurate plan")
    app.once_it_shows('data-figures="settled"', "week", adopted.name)
    assert crowdsim.load(adopted).dispatch.labels_per_task == 3


def test_an_adopted_plan_meets_the_targets_that_the_plan_met(app, ward, ward_text):
    """One opinion is wrong 10% of the time. Two runs of 170 cases cannot show that to be under 13%."""
    text = ward_text.replace("replications: 3", "replications: 2").replace("per_hour: 2", "per_hour: 1")
    ward.write_text(text + "  error: 13%\n")
    assert "may or may not" in headline(app.once_it_shows('id="roster"', "roster", ward.name))
    for choice in crowdsim.plan_choices(ward):
        if not choice.key.endswith("day.staff"):
            app.act("lock", ward.name, key=choice.key, value=True)
    app.press("Find the cheapest plan", "plan", ward.name)
    assert "meets every target" in app.once_it_shows(FOUND, "plan", ward.name)
    app.press("Adopt it", "plan", ward.name)
    roster = app.once_it_shows('id="roster"', "roster", f"{ward.stem}--cheapest plan.yaml")
    assert headline(roster).startswith("To fill these posts, employ")


def test_a_plan_from_a_proposal_says_that_its_today_is_the_proposal(app, ward):
    proposal = ward.with_stem(f"{ward.stem}--lean")
    proposal.write_text(readers("staff: 1, accuracy: 99%", "error: 30%", labels=1))
    app.press("Find the cheapest plan", "plan", proposal.name)
    said = "“today” is the proposal “lean”"
    assert said in app.once_it_shows(FOUND, "plan", proposal.name) and said in app.screen("get/plan", proposal.name)
    app.press("Adopt it", "plan", proposal.name)
    assert crowdsim.load(ward.with_stem(f"{ward.stem}--cheapest plan")).caveats is None


def test_a_long_plan_leaves_the_rest_in_use_and_can_be_stopped(app, ward, ward_text):
    ward.write_text(ward_text.replace("replications: 3", "replications: 9000"))
    app.press("Find the cheapest plan", "plan", ward.name)
    app.act("set_key", ward.name, path=["replications"], value="2")
    app.once_it_shows('data-figures="settled"', "week", ward.name)
    assert 'id="progress"' in app.screen("plan", ward.name)
    app.press("Stop", "plan", ward.name)
    assert "The search was stopped" in app.screen("plan", ward.name)
