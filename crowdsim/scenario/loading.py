"""Find a file, read it, apply overrides and check it."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from crowdsim.errors import InputError, InputWarning, Problem, listed, nearest, shown
from crowdsim.scenario import limits
from crowdsim.scenario.conflicts import conflicts
from crowdsim.scenario.demand_files import read_demand_files
from crowdsim.scenario.keys.answers import named_answers
from crowdsim.scenario.maps.named_files import read_map_files
from crowdsim.scenario.model import Confidence, Scenario
from crowdsim.scenario.text.document import Document, plain
from crowdsim.scenario.text.syntax import parse_document
from crowdsim.scenario.validation import validate
from crowdsim.scenario.values.guesses import extremes, setting
from crowdsim.tables.text import decode

Source = str | Path | Mapping[str, Any]
Overrides = Mapping[str, object] | None


def load(source: Source | Scenario, overrides: Overrides = None) -> Scenario:
    """Read a scenario from a file, the name of a shipped one, a dict of its keys, or another scenario.

    `overrides` maps dotted keys to new values, as `--set` does. Raises InputError with every problem found.
    """
    if isinstance(source, Scenario):
        if not overrides:
            return source
        document = Document(source.file, source.model_dump(mode="json", exclude_unset=True))
    else:
        document = read_document(source)
    for key, value in (overrides or {}).items():
        override(document, key, value)
    return load_document(document, source if isinstance(source, Scenario) else None)


def load_document(document: Document, origin: Scenario | None = None) -> Scenario:
    """Check a document, and read the files that it names. `origin` is the scenario that it was made from, if any."""
    if document.file and document.values.get("name") in (None, ""):
        document.values["name"] = Path(document.file).stem
    if "suppliers" in document.values and "predictors" not in document.values:
        raise InputError(document.problem((), "This is a market file, not a scenario.", "Use it with: crowdsim buy"))
    read_map_files(document, Path(document.file or ".").parent)
    file_warnings = read_demand_files(document, Path(document.file or ".").parent)
    scenario = validate(document, Scenario, conflicts)
    scenario._file = document.file
    scenario._file_warnings = (*(origin.file_warnings if origin else ()), *file_warnings)
    if origin is None or any(path[0] == "unsure" for path in document.overridden):
        _try_guesses(scenario, document)
    return scenario


def with_guessed_values(scenario: Scenario, values: Mapping[str, float]) -> Scenario:
    """Make the scenario of one future, in which these unsure keys have these values and nothing is unsure."""
    guesses = scenario.unsure or {}
    settings = {key: setting(scenario, key, guesses[key], value) for key, value in values.items()}
    try:
        return load(scenario, settings | {"unsure": None, "targets.holds_in": None})
    except InputError as error:
        where = listed(f"{key} at {shown(guesses[key].quantity.write(value))}" for key, value in values.items())
        cause, remedy = error.problems[0].cause, error.problems[0].remedy
        raise InputError(Problem(f"A guess puts {where}. {cause}", remedy, scenario.file, key="unsure")) from None


def _try_guesses(scenario: Scenario, document: Document) -> None:
    """Refuse a guess that names no key, or reaches a value that its key cannot take."""
    problems = []
    for key, guess in (scenario.unsure or {}).items():
        try:
            for value in extremes(guess.law):
                with_guessed_values(scenario, {key: value})
        except InputError as error:
            problems.append(document.problem(("unsure", key), error.problems[0].cause, error.problems[0].remedy))
    if problems:
        raise InputError(*problems)


def override(document: Document, key: str, value: object) -> None:
    """Set one dotted key, as `--set` does."""
    if "dispatch.confidence." in str(key):
        _keep_the_other_side(document.values, named_answers(document.values) or list(Confidence.model_fields))
    document.override(key, value)


def _keep_the_other_side(values: object, sides: list[str]) -> None:
    """One `confidence` stands for both sides, so setting one side leaves the other as it was."""
    for key, inner in values.items() if isinstance(values, dict) else ():
        if key == "dispatch" and isinstance(inner, dict) and not isinstance(inner.get("confidence"), dict | None):
            inner["confidence"] = dict.fromkeys(sides, inner["confidence"])
        _keep_the_other_side(inner, sides)


def read_document(source: Source, overrides: Overrides = None) -> Document:
    if isinstance(source, Mapping):
        document = Document(None, plain(source))
    else:
        path = locate(source)
        if path != Path(source):
            _warn_of_an_edited_copy(path)
        document = parse_document(read_text(path, str(source)), str(source))
    for key, value in (overrides or {}).items():
        document.override(key, value)
    return document


def shipped() -> dict[str, Path]:
    """The example files, by name."""
    here = Path(__file__).parent
    folder = here / "shipped" if (here / "shipped").is_dir() else here.parents[1] / "scenarios"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def locate(source: str | Path) -> Path:
    """A file of the user's own comes before a shipped one of the same name."""
    path, examples = Path(source), shipped()
    try:
        if path.exists() and not path.is_dir():
            return path
        if str(source).lower() in examples:
            return examples[str(source).lower()]
        cause = "This is a folder, not a file." if path.is_dir() else "There is no such file."
        beside = {file.name.lower(): str(file) for file in path.parent.glob("*.y*ml")}
    except (OSError, ValueError):
        cause, beside = "This is not a usable file name.", {}
    candidates = {name: name for name in examples} | beside
    match = nearest(path.name, candidates)
    remedy = f"Did you mean {candidates[match]}?" if match else f"Name a file, or one of: {', '.join(examples)}."
    raise InputError(Problem(cause, remedy, file=str(source)))


def _warn_of_an_edited_copy(example: Path) -> None:
    """After `crowdsim new medical`, it is easy to take `medical` for one's own medical.yaml."""
    copy = Path(example.name)
    with suppress(OSError):
        if copy.is_file() and copy.read_bytes().split() != example.read_bytes().split():
            message = f"This is the shipped example {example.stem}, not your {copy}. To use yours, name it in full."
            warnings.warn(message, InputWarning, stacklevel=4)


def read_text(path: Path, file: str) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(Problem(f"It cannot be read ({error.strerror}).", "Check its permissions.", file)) from None
    refuse_if_too_long(len(data), file)
    return decode(data, file)


def refuse_if_too_long(size: int, file: str) -> None:
    if size > limits.FILE_BYTES:
        cause = f"The file is over the limit of {limits.FILE_BYTES / 1e6:g} MB."
        raise InputError(Problem(cause, "Shorten its lists; a sample of an `empirical` one will do.", file))
