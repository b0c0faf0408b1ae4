"""The manual's examples run, each page in order in an empty folder, and its links lead somewhere."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import crowdsim
from benchmarks.simulated_export import simulate_job
from benchmarks.simulated_log import SERVICES, simulate_log
from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.cli.main import COMMANDS, app

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^```(\w*) *(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text_of(name):
    return PAGES[name].read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in PAGES if re.search("```(sh|python)", text_of(name))])
def test_the_examples_run(name, rough_studies, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate_job(0, tasks=150, people=12, labels=5).rows.to_csv("labels.csv", index=False)
    if "calls.csv" in text_of(name):
        simulate_log(crowdsim.load(SERVICES["call_centre"], {"duration": "4w"})).to_csv("calls.csv", index=False)
    names = {"__name__": "example"}
    for language, file, body in BLOCK.findall(text_of(name)):
        if file:
            Path(file).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(compile(body, name, "exec"), names)
        elif language == "sh":
            for line in body.replace("\\\n", " ").splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert program == "crowdsim"
                result = CliRunner().invoke(app, arguments, catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(name))):
        target = PAGES[name].parent / (file or name)
        assert target.exists(), file
        if anchor and target.suffix == ".html":
            assert f'id="{anchor}"' in target.read_text(encoding="utf-8")
        elif anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_page_export_command_and_measure_is_taught():
    assert [name for name in PAGES if name != "README.md" and f"docs/{name}" not in text_of("README.md")] == []
    exports = set(crowdsim.__all__) - {"__version__"}
    for page, names in (("python.md", exports), ("commands.md", COMMANDS), ("model.md", MEASURES)):
        assert [name for name in names if not re.search(rf"`{name}\b", text_of(page))] == []


def test_the_python_reference_has_every_argument_and_every_member_of_a_result():
    page = text_of("python.md")
    for name in set(crowdsim.__all__) - {"__version__"}:
        export = getattr(crowdsim, name)
        if inspect.isfunction(export) and name != "watched_by":  # which an example shows
            written = " ".join(re.findall(rf"`{name}\((.*?)\)`", page))
            assert set(inspect.signature(export).parameters) <= set(re.findall(r"\w+", written)), name
        elif inspect.isclass(export) and issubclass(export, (crowdsim.Result, crowdsim.Draft)):
            members = [member for member in dir(export) if not member.startswith("_")]
            assert [member for member in members if not re.search(rf"\.{member}\b", page)] == [], name
