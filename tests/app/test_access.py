"""Nobody is let in, and nothing outside the working folder is touched."""

import html
import json

import psutil
import pytest

from crowdsim import Draft
from crowdsim.week import WEEKDAYS
from tests.processes import run_command

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "a" * 24,
}
NIGHT = ["predictors", "doctors", "shifts", "night", "staff"]
ARRIVALS = "weekday,hour,count\n" + "".join(f"{day},{hour},3\n" for day in WEEKDAYS for hour in range(24))


def test_it_listens_on_this_computer_only_and_prints_its_address_on_one_line(app):
    listening = [one.laddr for one in psutil.Process(app.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", app.port)]
    assert app.address == f"http://127.0.0.1:{app.port}/?token={app.token}" and len(app.token) >= 32


@pytest.mark.parametrize("route", ["GET /", "GET /static/app.js", "GET /get/run", "POST /act", "PUT /upload", "GET /x"])
def test_without_the_secret_all_is_403(app, route):
    method, path = route.split()
    assert app.request(path, method, secret=False).status == 403
    assert app.request(path, method, secret=False, token="wrong é").status == 403
    assert app.request(path, method, headers={"Cookie": f"crowdsim-{app.port}=x"}, secret=False).status == 403


def test_the_cookie_serves_the_apps_own_pages_and_no_others(app):
    cookie = app.request("/").getheader("Set-Cookie")
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    own = {"Cookie": cookie.partition(";")[0]}
    assert app.request("/", headers=own | {"Sec-Fetch-Site": "same-origin"}, secret=False).status == 200
    assert app.request("/", headers=own | {"Sec-Fetch-Site": "same-site"}, secret=False).status == 403


@pytest.mark.parametrize("upgrade", [{}, UPGRADE], ids=["page", "socket"])
@pytest.mark.parametrize(
    "foreign",
    [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_secret(app, foreign, upgrade):
    assert app.request("/", headers=foreign | upgrade).status == 403


def test_a_file_outside_the_folder_is_not_opened(app, ward_text):
    outside = app.folder.parent / "private.yaml"
    outside.write_text(ward_text.replace("Small ward", "Private"))
    (app.folder / "link.yaml").symlink_to(outside)
    for name in ("../private.yaml", str(outside), "link.yaml", "..\\private.yaml"):
        for path in ("/week", "/get/run"):
            page = app.request(path, file=name)
            assert page.status == 400 and "outside the working folder" in page.text and "Private" not in page.text
    assert "link.yaml" not in app.request("/start").text


def test_a_file_that_a_scenario_names_must_lie_inside(app, ward):
    (app.folder.parent / "demand.csv").write_text(ARRIVALS)
    (app.folder / "demand.csv").write_text(ARRIVALS)
    (app.folder / "linked.csv").symlink_to(app.folder.parent / "demand.csv")
    for name in ("../demand.csv", str(app.folder.parent / "demand.csv"), "linked.csv", "demand.csv"):
        app.act("set_key", ward.name, path=["tasks", "arrivals", "file"], value=name, kind="text")
        assert ("outside the working folder" in app.screen("week", ward.name)) == (name != "demand.csv")
    assert 'id="faults"' not in app.screen("week", ward.name)


def test_a_dropped_file_of_arrivals_gives_a_scenario_in_the_folder(app):
    app.request("/upload", "PUT", ARRIVALS.encode(), name="busy.csv")
    app.once_it_shows("Use it", "dropped", "busy.csv")
    app.act("use_dropped", "busy.csv", seen="-")
    assert Draft.read(app.folder / "busy.yaml").load().tasks.arrivals.hourly == pytest.approx(3)


def test_names_that_lead_out_of_the_folder_write_inside_it(app, ward):
    before = set(app.folder.parent.iterdir())
    app.act("set_key", ward.name, path=NIGHT, value="2")
    app.act("keep_proposal", ward.name, value="../../up")
    app.request("/upload", "PUT", b"a,b\n1,2\n", name="../../../up.csv")
    assert (app.folder / f"{ward.stem}--up.yaml").is_file() and set(app.folder.parent.iterdir()) == before
    assert list(app.folder.glob(".crowdsim/dropped/*up.csv"))


@pytest.mark.parametrize("policies", ["[own.Policy]", "[own.py]", "!!python/object/apply:own.Policy []"])
def test_python_that_a_file_names_is_not_run(app, ward, ward_text, policies):
    (app.folder / "own.py").write_text(f"open({str(app.folder / 'ran')!r}, 'w')")
    ward.write_text(ward_text.replace("[uni]", policies))
    assert 'id="faults"' in app.screen("week", ward.name) and not (app.folder / "ran").exists()


def test_an_upload_over_the_limit_is_refused_before_it_is_read(app):
    reply = app.request("/upload", "PUT", headers={"Content-Length": "200000001"}, name="huge.csv")
    assert "limit of 200 MB" in json.loads(reply.text)["fault"] and not list(app.folder.rglob("huge.csv"))


def test_a_run_over_the_limit_is_refused_in_the_apps_own_terms(app, ward):
    app.act("set_key", ward.name, path=["tasks", "arrivals", "per_hour"], value="2000000")
    page = app.once_it_shows('data-figures="old"', "week", ward.name)
    assert "over the limit of 2,000,000" in page and "--no-limits" not in page


def test_names_stay_text_on_every_screen(app, ward, hostile_names):
    draft = Draft.read(ward).with_value(("name",), hostile_names[0])
    draft = draft.with_value(("tasks", "classes"), {name: {"share": 1 / len(hostile_names)} for name in hostile_names})
    draft = draft.with_name(("predictors", "doctors", "shifts", "day"), '"><b>')
    draft.with_name(("predictors", "doctors"), "<b>doctors").save()
    app.act("set_key", ward.name, path=["seed"], value="1")
    app.once_it_shows('data-figures="settled"', "week", ward.name)
    app.once_it_shows('id="comparison"', "compare", ward.name)
    pages = [app.screen(name, ward.name) for name in ("week", "compare", "plan", "watch", "get/player")]
    pages += [app.screen("edit", ward.name, tab=tab) for tab in ("work", "people", "guesses", "general", "text")]
    assert not [page for page in pages if "<b>" in page]
    assert all(name in html.unescape(pages[0]) for name in hostile_names)


def test_a_port_in_use_or_a_missing_file_gets_a_message(app):
    for arguments, message in ((["--port", app.port], "cannot be used"), (["nowhere.yaml"], "no such file")):
        refusal = run_command("app", "--no-browser", *arguments)
        assert refusal.returncode == 2 and message in refusal.stderr and "Traceback" not in refusal.stderr
