"""The app as a real process, and a client that behaves like one of its tabs."""

import html
import http.client
import json
import re
import subprocess
from urllib.parse import urlencode, urlsplit

import pytest

from tests.processes import CROWDSIM, wait_until

WARD = """\
# My own note, which must stay.
name: Small ward
domain: medical
duration: 8d
warmup: 1d
replications: 3

tasks:
  arrivals: {per_hour: 2}   # from last year's count
  prevalence: 20%

predictors:
  doctors:
    accuracy: 90%
    service: 10min
    shifts:
      day: {start: "07:00", end: "19:00", staff: 3, breaks: [["12:00", "12:30"]]}
      night: {start: "19:00", end: "07:00", staff: 3}   # on call
    cost: {per_hour: 100}

dispatch: {policies: [uni], labels_per_task: 1}
targets:
  on_time: {share: 80%, within: 1h}
"""


class App:
    def __init__(self, place, *options):
        self.folder = place if place.is_dir() else place.parent
        command = [*CROWDSIM, "app", str(place), "--no-browser", *(options or ("--port", "0"))]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.port, self.token = urlsplit(self.address).port, self.address.rpartition("=")[2]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def request(self, path, method="GET", body=None, headers=None, secret=True, **query):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        query |= {"token": self.token} if secret else {}
        connection.request(method, f"{path}?{urlencode(query)}", body, headers or {})
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def screen(self, name, file, **query):
        return self.request(f"/{name}", file=file, **query).text

    def once_it_shows(self, text, name, file):
        return wait_until(lambda: text in (page := self.screen(name, file)) and page)

    def press(self, label, name, file):
        """Do what the button with this label on this screen asks for."""
        button = rf'<button[^>]* data-action="(\w+)" data-arguments="([^"]*)" *>{label}'
        action, arguments = re.search(button, self.screen(name, file)).groups()
        return self.act(action, file, **json.loads(html.unescape(arguments)))

    def revision(self, file):
        return re.search(r'data-revision="(\w+)"', self.screen("week", file))[1]

    def act(self, action, file, tab="one", seen=None, confirmed=False, **arguments):
        call = {"action": action, "file": file, "tab": tab, "seen": seen or self.revision(file)}
        body = json.dumps(call | {"confirmed": confirmed, "arguments": arguments})
        return json.loads(self.request("/act", "POST", body).text)

    def address_of(self, screen, **query):
        return f"http://127.0.0.1:{self.port}/{screen}?{urlencode(query | {'token': self.token})}"


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """One server for all tests. Each works on files of its own."""
    folder = tmp_path_factory.mktemp("app") / "work"
    folder.mkdir()
    started = App(folder)
    yield started
    started.kill()


@pytest.fixture
def start_app():
    """Starts a further server, for a test of how it starts."""
    started = []
    yield lambda *arguments: started.append(App(*arguments)) or started[-1]
    for one in started:
        one.kill()


@pytest.fixture
def ward_text():
    return WARD


@pytest.fixture
def ward(app, request):
    """A small scenario in the shared server's folder. A week costs 3 posts x 168 hours x 100."""
    file = app.folder / (re.sub(r"\W+", "_", request.node.name)[5:60] + ".yaml")
    file.write_text(WARD, encoding="utf-8")
    return file
