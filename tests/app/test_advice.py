"""In the app, advice names screens and buttons, and not commands and options."""

import re
from pathlib import Path

import crowdsim
from crowdsim.app.advice import for_the_app, page_for_the_app

TERMINAL = re.compile(r"(?<![\w(-])--[a-z]{3}|\(--replications|crowdsim (run|plan|check|fit)")


def test_an_option_is_called_by_its_list_and_a_files_name_stays():
    assert for_the_app('If so, add --truth "Expert".') == 'If so, choose “The right answer”: "Expert".'
    assert for_the_app("It is in ward--task.yaml.") == "It is in ward--task.yaml."


def test_a_page_changes_only_in_its_advice_and_names_stay_text():
    kept = '<style>a { top: var(--sheet) }</style><pre><code>--sheet</code></pre><p title="--sheet"><code>by</code></p>'
    advice = "<p>For &lt;b&gt;, try <code>crowdsim plan</code>.</p>"
    assert page_for_the_app(kept + advice) == kept + "<p>For &lt;b&gt;, open “Find a plan”.</p>"


def test_a_report_that_the_app_opens_has_the_apps_advice(app, ward, ward_text):
    ward.write_text(ward_text.replace("replications: 3", "replications: 1").replace("8d", "2d"))
    page = app.screen("get/run", ward.name)
    assert "Ask for 20 runs under Edit, General" in page and "--replications" not in page


def test_no_sentence_that_the_app_shows_names_an_option_or_a_command():
    package = Path(crowdsim.__file__).parent
    folders = [package / "report" / page for page in ("run", "plan", "roster", "compare", "fit", "common")]
    files = [file for folder in folders for kind in ("*.py", "*.jinja") for file in folder.rglob(kind)]
    files += [package / "studies/planning/explaining/search_warnings.py", package / "studies/shift_design/refusals.py"]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines() if '"""' not in line]
    advice = [re.sub(r"\{.*?\}", "20", line.replace("{key}", "tasks.every")) for line in lines if TERMINAL.search(line)]
    assert len(advice) > 10 and [line for line in advice if TERMINAL.search(page_for_the_app(line))] == []
