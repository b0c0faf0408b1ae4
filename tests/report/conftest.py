"""Small scenarios for the pages, and ways to read a page as a person would."""

import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from crowdsim.cli.main import app


class Page(HTMLParser):
    """`text` is all that can be read, `rows` each table row's cells, and `figures` the words in each figure."""

    def __init__(self, html):
        super().__init__()
        self.html, self.parts, self.rows, self.figures, self.tags = html, [], [], [], set()
        self.in_row = False
        self.feed(re.sub(r"(?<=<script>).*?(?=</script>)|<style>.*?</style>", "", html, flags=re.DOTALL))
        self.text = " ".join("".join(self.parts).split())
        self.rows = [[" ".join(cell.split()) for cell in row] for row in self.rows]
        self.sections = re.findall(r'<section id="([^"]+)"', html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
            self.in_row = True
        elif tag in ("th", "td"):
            self.rows[-1].append("")
        elif tag == "img":
            svg = base64.b64decode(dict(attributes)["src"].partition(",")[2])
            self.figures.append([text for text in ElementTree.fromstring(svg).itertext() if text.strip()])

    def handle_endtag(self, tag):
        self.in_row = self.in_row and tag != "tr"
        self.parts.append("" if tag in ("span", "code", "strong") else " ")

    def handle_data(self, data):
        self.parts.append(data)
        if self.in_row and self.rows[-1]:
            self.rows[-1][-1] += data

    def row(self, opening):
        """The other cells of the first row that opens with these words."""
        return next(row[1:] for row in self.rows if row[0].startswith(opening))


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """A result's report."""
    file = tmp_path_factory.mktemp("pages") / "report.html"
    return lambda result: Page(result.report(file).read_text(encoding="utf-8"))


@pytest.fixture
def blank_figures(monkeypatch):
    """For tests of a page's text. Each figure is still built and captioned, but not laid out, which takes longest."""
    blank = '<svg xmlns="http://www.w3.org/2000/svg" width="330" height="220"/>'
    monkeypatch.setattr(
        "matplotlib.backends.backend_svg.FigureCanvasSVG.print_svg", lambda _, to, **__: to.write(blank)
    )


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `crowdsim ...` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def clinic():
    """Ten cases a day that two readers take 10 minutes each over, and never get wrong: every figure is known."""
    shifts = {"day": {"start": "8:00", "end": "16:00", "staff": 2}}
    readers = {"accuracy": 1, "assumed_accuracy": 0.9, "service": "10min", "shifts": shifts, "cost": {"per_hour": 50}}
    seniors = {"accuracy": 1, "staff": 1, "from_label": 3}
    return {
        "name": "Clinic",
        "domain": "medical",
        "starts": "mon 08:00",
        "duration": "2w",
        "replications": 3,
        "tasks": {"count": 10, "every": "1d"},
        "predictors": {"readers": readers | {"to_label": 2}, "seniors": seniors},
        "dispatch": {"policies": "oldest", "min_labels": 2, "agree": 2},
        "targets": {"error": "5%", "on_time": {"share": "90%", "within": "1h"}},
    }
