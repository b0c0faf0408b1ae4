"""Fixtures for the tests of every page, and of every reader of files."""

import gc
import importlib
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis.internal.conjecture import providers

# Hypothesis also draws the numbers that it finds in the modules loaded so far, and has no setting to stop that. Its
# examples would then depend on which tests ran before.
providers._get_local_constants = lambda: providers._local_constants

# The tests already share the cores among them. A test of workers asks for `jobs`.
os.environ.setdefault("LOKY_MAX_CPU_COUNT", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
PHONE = 390
_ROUGH = {
    "estimate.votes": {"_TRIALS": 400},
    "studies.findings.futures": {"FUTURES": 32, "FIRST_RUNS": 1},
    "studies.planning.confirmation": {"FEWEST_TO_CONFIRM": 8},
    "studies.planning.judging.safety": {"_A_SET": 4},
    "studies.planning.judging.year": {"_WEEKS": (3, 1)},
    "studies.planning.searching.race": {"LOOKS": (2, 5, 10, 20, 30, 40), "MOST_TO_CONFIRM": 64},
}


def pytest_collection_finish():
    """Spare the garbage collector from walking the tests and the libraries again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def rough_margins(monkeypatch):
    """For tests of a plan itself. Its neighbours and harder times are still tried, in too few runs to test by."""
    for name in ("_FEWEST", "_MOST"):
        monkeypatch.setattr(f"crowdsim.studies.planning.explaining.margins.{name}", 3)


@pytest.fixture
def rough_studies(rough_margins, monkeypatch):
    """For tests that a command works. Every step still runs, on samples so small that no figure is fit to test."""
    importlib.import_module("crowdsim.api.plan")  # so that the loops below find all who import a constant
    importlib.import_module("crowdsim.api.sweep")
    for home, constants in _ROUGH.items():
        for name, value in constants.items():
            usual = getattr(importlib.import_module(f"crowdsim.{home}"), name)
            ours = [module for title, module in sys.modules.items() if title.startswith("crowdsim.")]
            for module in (one for one in ours if vars(one).get(name) is usual):
                monkeypatch.setattr(module, name, value)


@pytest.fixture
def hostile_names():
    """Names that would be markup, a formula or a path, if they were not kept as text."""
    return ["</script><b>", "=SUM(A1)", "$x^$", "[bold]", "../up", "Ärzte 夜勤", '_{task} & "co"']


@pytest.fixture
def public():
    """Public data that is not ours to ship. The tests that read it are skipped where it is absent."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not here")
    return folder


@pytest.fixture
def save(tmp_path):
    def save(content, name="labels.csv"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False), encoding="utf-8")
        return path

    return save


@pytest.fixture
def samples():
    """Made-up files in the shapes of real ones that are easy to misread."""
    return Path(__file__).parent / "samples"


def _without_browser(reason):
    if os.environ.get("CROWDSIM_REQUIRE_BROWSER"):
        pytest.fail(f"{reason}, and CROWDSIM_REQUIRE_BROWSER is set", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium from PATH. It lasts a module, as Playwright's event loop would disturb later tests of Dask."""
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        _without_browser("no Chromium on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _without_browser("Playwright is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, tmp_path):
    """`open_page(html)` gives the Playwright page, at a phone's width unless told, once it has passed what all must:

    no console error, no request for anything but itself, no sideways scroll, and every image drawn and described.
    """
    opened = []

    def open_page(html, width=PHONE, javascript=True):
        file = tmp_path / f"page-{len(opened)}.html"
        file.write_text(html, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 844}, java_script_enabled=javascript, offline=True)
        faults = []
        opened.append((page, faults))

        def allow_only_itself(request):
            if request.url != file.as_uri() and not request.url.startswith("data:"):
                faults.append(f"requested {request.url}")

        page.on("request", allow_only_itself)
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(file.as_uri())
        found = faults + page.evaluate(_LAYOUT_FAULTS)
        faults.clear()
        assert not found, found
        return page

    yield open_page
    for page, _ in opened:
        page.close()
    assert not [fault for _, faults in opened for fault in faults]


_LAYOUT_FAULTS = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const folded = all('details:not([open])');
  folded.forEach(details => details.open = true);
  const faults = [
    ...all('html, .table').filter(box => box.scrollWidth > box.clientWidth)
      .map(box => 'scrolls sideways: ' + box.innerText.slice(0, 60)),
    ...all('img').filter(image => !image.naturalWidth).map(image => 'not drawn: ' + image.alt),
    ...all('img').filter(image => !image.alt.trim()).map(() => 'an image has no alt text'),
  ];
  folded.forEach(details => details.open = false);
  return faults;
}"""
