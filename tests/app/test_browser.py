"""What a planner does, in a real browser. Each step waits for what it needs, and never for a time.

Loading a page is what takes the time. So the tests share their tabs, and what needs no script is tested without them.
"""

import re

import openpyxl
import pytest

import crowdsim
from benchmarks.simulated_export import simulate_job
from benchmarks.simulated_log import simulate_log

PATIENCE = 180_000  # milliseconds
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect


@pytest.fixture(scope="module")
def window(browser, app):
    """A browser's window, and the list of what has gone wrong in its tabs."""
    context, faults = browser.new_context(viewport=DESKTOP, reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("request", lambda request: f"//127.0.0.1:{app.port}/" in request.url or faults.append(request.url))
    yield context, faults
    context.close()


@pytest.fixture
def visit(window, app):
    """`visit(screen, file=...)` opens it in the test's next tab, which must log no error and ask only for the app."""
    context, faults = window
    faults.clear()
    spare = list(context.pages)

    def visit(screen="", **query):
        page = spare.pop() if spare else context.new_page()
        page.goto(app.address_of(screen, **query))
        return page

    yield visit
    for page in context.pages[1:]:
        page.close()
    assert not faults


def settled(page):
    """Wait for the final figures, and give them by name."""
    page.wait_for_selector("#app[data-figures=settled]")
    pairs = "boxes => boxes.map(box => [box.querySelector('dt').innerText, box.querySelector('.value').innerText])"
    return dict(page.locator("#figures .key-figures > div").evaluate_all(pairs))


def fits_a_phone(page):
    page.wait_for_load_state()
    page.set_viewport_size(PHONE)
    width = page.evaluate(
        """async () => {
            while (innerWidth > 390) await new Promise(requestAnimationFrame);
            return document.documentElement.scrollWidth;
        }"""
    )
    page.set_viewport_size(DESKTOP)
    return width <= PHONE["width"]


def ready(element):
    """Playwright can reach an element before the page is drawn, and so before its script listens."""
    element.page.bring_to_front()  # a tab behind another is drawn once a second, and a click waits for that
    element.wait_for(state="attached")
    element.page.wait_for_load_state()
    return element


def press(page, name):
    ready(page.get_by_role("button", name=name)).click()


def enter(box, text):
    ready(box).fill(text)
    box.press("Enter")


def drag(page, shift, grip, hours):
    track = page.locator(".shift", has=page.get_by_label(f"Posts of {shift}")).locator(".track")
    box = track.locator(grip).first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + track.bounding_box()["width"] * hours / 24, y, steps=2)
    page.mouse.up()


def test_from_an_example_to_a_saved_proposal_whose_figures_are_those_of_run(app, visit, expect):
    page = visit()
    assert "token" not in page.url and fits_a_phone(page)
    press(page, "Emergency scan review")
    page.wait_for_url("**medical.yaml")
    for path, value in ((["replications"], "3"), (["duration"], "9d"), (["dispatch", "policies"], "[uni, us]")):
        app.act("set_key", "medical.yaml", path=path, value=value)
    expect(page.locator("#app")).to_have_attribute("data-revision", app.revision("medical.yaml"))
    press(page, "Save as today")
    press(page, "One post fewer on night")  # which saves 56 hours at 120, less what the consultants then earn
    expect(page.locator(".change").last).to_have_text(re.compile(r"From today’s 9\d,\d\d\d: [56],\d\d\d less"))
    page.get_by_text("Keep as a proposal").click()
    enter(page.get_by_label("Name of the proposal"), "fewer nights")
    page.wait_for_url("**nights.yaml")
    shown = settled(page)
    assert fits_a_phone(page)

    today, proposal = (app.folder / name for name in ("medical.yaml", "medical--fewer nights.yaml"))
    assert proposal.read_text() == today.read_text().replace('end: "07:00", staff: 4', 'end: "07:00", staff: 3')
    found = crowdsim.run(proposal, jobs=1).to_dict()
    policy = page.locator("#figures .note", has_text="These figures are under").inner_text()
    (code,) = [code for code in found["policies"] if crowdsim.Cell.policy(code).in_words in policy]
    assert shown["Wrong decisions"] == f"{found['policies'][code]['error']['mean']:.1%}"
    assert shown["Decided on time"] == f"{found['policies'][code]['on_time']['mean']:.1%}"
    assert shown["Cost a week"] == f"{found['weekly_cost'][code]['mean']:,.0f}"

    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#comparison")).to_contain_text("physicians, night, Posts: from 4 to 3")
    assert shown["Cost a week"] in page.locator("#comparison table").first.inner_text() and fits_a_phone(page)


def test_a_shift_is_dragged_stretched_typed_and_undone(ward, visit, expect):
    page = visit("week", file=ward.name)
    start, end = page.get_by_label("Start of day"), page.get_by_label("End of day")
    settled(page)
    drag(page, "day", ".piece", 1)
    settled(page)
    drag(page, "day", "[data-handle=end]", -2.5)
    expect(end).to_have_value("17:30")
    page.get_by_role("button", name="day: the arrow keys").press("Shift+ArrowRight")
    enter(page.get_by_label("Posts of day"), "5")
    page.get_by_role("group", name="on which day starts").get_by_title("Sunday").click()
    page.keyboard.press("Control+s")
    expect(page.locator("#saving")).to_contain_text("Saved in")
    days = ["mon", "tue", "wed", "thu", "fri", "sat"]
    wanted = {"start": "08:00", "end": "18:00", "staff": 5, "breaks": [["13:00", "13:30"]], "days": days}
    assert crowdsim.Draft.read(ward).get(("predictors", "doctors", "shifts", "day")) == wanted
    for _ in range(5):
        press(page, "Undo")
    expect(start).to_have_value("07:00")
    press(page, "Redo")
    expect(end).to_have_value("20:00")


def test_a_fault_shows_at_its_field_and_edits_outlast_a_reload(ward, visit, expect):
    page = visit("edit", file=ward.name, tab="people")
    before = settled(page)
    service = page.get_by_role("textbox", name="Time for one opinion")
    enter(service, "12")
    expect(service).to_have_accessible_description(re.compile("has no unit"))
    expect(service).to_be_focused()
    expect(page.locator("#figures")).to_contain_text("from before the fault")
    assert before["Cost a week"] in page.locator("#figures").inner_text() and fits_a_phone(page)
    page.reload()
    expect(service).to_have_value("12")

    page.get_by_role("link", name="The file's text").click()
    text = page.get_by_role("textbox", name="The file's text")
    ready(text).fill(text.input_value().replace("service: 12", "service: 12min"))
    page.reload()
    expect(text).to_have_value(re.compile("12min"))
    press(page, "Apply")
    settled(page)


def test_two_tabs_keep_in_step_and_ask_before_one_undoes_the_other(ward, ward_text, visit, expect):
    one, other = visit("edit", file=ward.name, tab="text"), visit("week", file=ward.name)
    ready(one.get_by_role("textbox")).fill(ward_text + "seed: 3\n")
    press(other, "One post more on night")
    expect(one.locator("#message")).to_contain_text("another tab")
    press(one, "Apply")
    press(one, "Show me the change first")
    expect(other.get_by_label("Posts of night")).to_have_value("4")
    press(one, "Apply")
    press(one, "Go ahead")
    expect(other.get_by_label("Posts of night")).to_have_value("3")


def test_from_four_questions_to_a_day_played_back(visit, expect):
    page = visit("questions")
    answers = {"Tasks on a day": "20", "One person's time": "5", "People at a time": "1", "Within this time": "1h"}
    for label, answer in answers.items():
        ready(page.get_by_label(label)).fill(answer)
    press(page, "Show my week")
    expect(page.get_by_label("One person's time")).to_have_accessible_description(re.compile("has no unit"))
    assert fits_a_phone(page)
    enter(page.get_by_label("One person's time"), "5min")
    page.get_by_role("link", name="Watch a day").click()
    player = page.frame_locator("#player")
    clock = player.locator("[data-part=clock]")
    for hour, people in ((7, 0), (12, 1)):
        ready(player.get_by_label("Time of day")).fill(str(hour * 3600))
        expect(clock).to_have_text(f"Monday {hour:02}:00")
        expect(player.locator(".player-person")).to_have_count(people)
    press(player, "Play")
    expect(clock).not_to_have_text("Monday 12:00")


def test_from_a_dropped_log_to_a_forecast(app, visit, expect, tmp_path):
    shifts = {"day": {"start": "8:00", "end": "16:00", "staff": 2}}
    arrivals = {"per_day": 40, "by_hour": [0] * 8 + [1] * 7 + [0] * 9}
    desk = {
        "duration": "1w",
        "tasks": {"arrivals": arrivals},
        "predictors": {"a": {"service": "9min", "shifts": shifts}},
    }
    log = simulate_log(crowdsim.load(desk)).rename(columns={"worker": "initials"})
    log.to_csv(tmp_path / "desk.csv", index=False)
    page = visit("start")
    page.set_input_files("[type=file]", tmp_path / "desk.csv")
    expect(page.get_by_role("radio", name="A work log")).to_be_checked()
    ready(page.get_by_label("Who did it")).select_option("initials")
    expect(page.get_by_label("When it arrived")).to_contain_text("arrived (found)")
    enter(page.get_by_label("You promise to start within"), "7min")
    expect(page.locator("#found")).to_contain_text("begun within 7 min")
    assert fits_a_phone(page)
    press(page, "Use it, and show my week")
    assert "Started on time" in settled(page)
    fitted = crowdsim.fit(work=tmp_path / "desk.csv", work_columns={"worker": "initials"}, within="7min").scenario_text
    assert (app.folder / "desk.yaml").read_text() == fitted


def test_the_answers_of_dropped_labels_are_chosen_from_lists(visit, expect, tmp_path):
    rows = simulate_job(0, tasks=60, people=5, labels=3).rows.drop(columns="truth")
    rows.assign(label=rows.label.map({0: "cat", 1: "dog"})).to_csv(tmp_path / "pets.csv", index=False)
    page = visit("start")
    page.set_input_files("[type=file]", tmp_path / "pets.csv")
    expect(page.locator("#outcome")).to_contain_text("in the lists below")
    ready(page.get_by_label("“dog”")).select_option("positive")
    expect(page.get_by_label("“cat”")).to_have_value("negative")
    expect(page.get_by_role("button", name="Use it")).to_be_visible()
    expect(page.get_by_label("Who judged it").locator("option").first).to_have_text("worker (found)")


def test_from_a_plan_to_its_workbook(app, ward, visit, expect):
    """The work of a third of a person needs one post, but the night's three are locked."""
    page = visit("plan", file=ward.name)
    ready(page.get_by_label("doctors on night")).check()
    press(page, "Find the cheapest plan")
    expect(page.locator("#plan")).to_be_visible()
    assert fits_a_phone(page)
    with page.expect_download() as workbook:
        page.get_by_role("link", name="Download the workbook").click()
    with workbook.value.path().open("rb") as stream:
        cells = {cell for sheet in openpyxl.load_workbook(stream) for row in sheet.values for cell in row}
    assert page.locator("#headline .sentence").inner_text() in cells
    assert "Small ward" in app.screen("get/plan", ward.name)
    press(page, "Adopt it")
    expect(page.get_by_label("Posts of day")).to_have_value("1")
    expect(page.get_by_label("Posts of night")).to_have_value("3")
    assert "# on call" in ward.with_stem(f"{ward.stem}--cheapest plan").read_text()
    page.get_by_role("link", name="Whom to employ").click()
    expect(page.locator("#roster td.on")).to_have_count(7 * (1 + 3))
    assert fits_a_phone(page)
    with page.expect_download() as roster:
        page.get_by_role("link", name="Download the roster").click()
    assert roster.value.suggested_filename.endswith("roster.xlsx")


def test_a_table_of_sites_is_chosen_beside_its_key_and_replaces_no_file(app, ward, visit, expect, tmp_path):
    (app.folder / "gates.csv").write_text("mine")
    (tmp_path / "gates.csv").write_text("name,x,y\nnorth,0,0\nsouth,0,900\n")
    ward.write_text(
        ward.read_text().replace("accuracy:", "speed: 5km/h\n    accuracy:") + "map: {sites: {a: [0, 0]}}\n"
    )
    page = visit("edit", file=ward.name, tab="map")
    ready(page.get_by_label("Sites: choose a file")).set_input_files(tmp_path / "gates.csv")
    expect(page.get_by_role("textbox", name="Sites")).to_have_value("gates 2.csv")
    assert not page.locator("#faults").count() and (app.folder / "gates.csv").read_text() == "mine"
