"""YAML or JSON text to a Document.

Values are built from the parser's events, because its own loader stops at the first duplicate key,
expands aliases without limit, and reads 22:00 as a number in a file marked as YAML 1.1.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from crowdsim.errors import InputError, Problem, shown
from crowdsim.scenario import limits
from crowdsim.scenario.text.document import Document, KeyPath, plain
from crowdsim.scenario.values.units import POINTED_THOUSANDS

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = re.compile(r"[+-]?\d{1,100}(_\d{3}){0,20}", re.ASCII)
_FRACTIONAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Windows' "Copy as path" adds double quotes, inside which YAML would take each backslash for an escape.
_PASTED_PATH = re.compile(r'(?<=: )"[A-Za-z]:(\\[^"\\\n]+)+\.\w+"')
_PROSE = (("name",), ("description",), ("caveats",))


def parse_document(text: str, file: str) -> Document:
    builder = _Builder(text, file)
    values = builder.read()
    if not isinstance(values, dict):
        cause = "The file is empty." if values is None else "The file holds no keys."
        remedy = "Write lines of the form key: value, or start from an example with `crowdsim new`."
        raise InputError(Problem(cause, remedy, file=file, line=1))
    builder.document.values = values
    return builder.document


def parse_settings(texts: Iterable[str]) -> dict[str, Any]:
    """Overrides, in the order that they take effect."""
    settings: dict[str, Any] = {}
    problems: list[Problem] = []
    for text in texts:
        try:
            key, value = parse_setting(text)
        except InputError as error:
            problems += error.problems
        else:
            settings.pop(key, None)  # a key given again comes after all that lay between
            settings[key] = value
    if problems:
        raise InputError(*problems)
    return settings


def parse_setting(text: str) -> tuple[str, Any]:
    """`KEY=VALUE`, as `--set` takes it."""
    key, _, typed = (part.strip() for part in text.partition("="))
    if not key or not typed or (typed.startswith("#") and (key,) not in _PROSE):
        remedy = "Write KEY=VALUE, such as dispatch.confidence=99%; the value null removes a key."
        raise InputError(Problem(f"{shown(text)} is not a key and a value.", remedy, key="--set"))
    if (key,) in _PROSE and typed != "null" and typed[0] not in "'\"":
        return key, typed
    try:
        builder = _Builder(typed, "--set")
        value = builder.read()
        problems = builder.document.problems
    except InputError as error:
        problems = list(error.problems)
    if problems:
        raise InputError(*(Problem(problem.cause, problem.remedy, key=f"--set {key}") for problem in problems))
    return key, value


class _Builder:
    def __init__(self, text: str, file: str) -> None:
        self.lines = tidy_lines(text)
        self.document = Document(file, {}, lines={(): 1})
        self.events: Iterator[Any] = YAML(typ="safe", pure=True).parse("\n".join(self.lines))
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.nodes = 0
        self.deepest = 0

    def read(self) -> Any:
        try:
            found: list[Any] = []
            for event in self.events:
                if isinstance(event, events.NodeEvent) and (value := self._node(event, ())) is not None:
                    if found:
                        raise self._refusal(event, "A second document begins here.", "Keep one to a file.")
                    found.append(value)
            return found[0] if found else None
        except InputError:
            raise
        except (YAMLError, AssertionError, ValueError, OverflowError) as error:  # the last three: bad directives, \U
            raise InputError(self._unreadable(error)) from None

    def _node(self, event: Any, path: KeyPath) -> Any:
        before, outer_depth = self.nodes, self.deepest
        self.deepest = len(path)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._refusal(event, f"*{event.anchor} refers to nothing above it.", "Put such text in quotes.")
            value, nodes, depth = self.anchors[event.anchor]
            self._count(event, nodes, len(path) + depth)
            self.deepest = max(outer_depth, self.deepest)
            return plain(value)
        self._count(event, _size(event), len(path))
        if event.tag is not None:
            raise self._refusal(event, "A value starts with !, which YAML reads as a tag.", "Remove it or use quotes.")
        if isinstance(event, events.ScalarEvent):
            value = _scalar(event, prose=path in _PROSE)
            if value is None and not event.value and path not in ((), *_PROSE):
                self.document.blanks.add(path)
        else:
            value = self._mapping(path) if isinstance(event, events.MappingStartEvent) else self._sequence(path)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.nodes - before, self.deepest - len(path))
        self.deepest = max(outer_depth, self.deepest)
        return value

    def _count(self, event: Any, nodes: int, depth: int) -> None:
        self.nodes += nodes
        self.deepest = max(self.deepest, depth)
        if self.nodes > limits.NODES:
            cause = f"The file holds more than {limits.NODES:,} values once its aliases are expanded."
            raise self._refusal(event, cause, "Shorten its lists, or use fewer aliases.")
        if depth > limits.NESTING:
            raise self._refusal(event, f"Values are nested more than {limits.NESTING} deep.", "Flatten them.")

    def _sequence(self, path: KeyPath) -> list[Any]:
        values: list[Any] = []
        entries = []
        while not isinstance(event := next(self.events), events.SequenceEndEvent):
            self.document.lines[*path, len(values)] = event.start_mark.line + 1
            values.append(self._node(event, (*path, len(values))))
            entries.append(event)
        if split := _split_by_a_decimal_comma(entries):
            cause = f"In a list, {shown(split)} could be one value or two."
            remedy = "Write a decimal with a point, and put a space after the comma between two values."
            self.document.problems.append(self.document.problem(path, cause, remedy))
        return values

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        values: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self.events), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self._refusal(event, "A key must be a plain word.", "Check the brackets on this line.")
            self._count(event, _size(event), len(path))
            key, first_line = _text(event), None
            if key in values:
                first_line = self.document.lines[*path, key]
            self.document.lines[*path, key] = event.start_mark.line + 1
            if first_line:
                cause = f"This is a duplicate of the key on line {first_line}."
                self.document.problems.append(self.document.problem((*path, key), cause, "Remove or rename one."))
            value = self._node(next(self.events), (*path, key))
            sources = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(source, dict) for source in sources):
                for source in sources:
                    merged = source | merged
            else:
                values[key] = value
        return merged | values

    def _refusal(self, event: Any, cause: str, remedy: str) -> InputError:
        return InputError(Problem(cause, remedy, file=self.document.file, line=event.start_mark.line + 1))

    def _unreadable(self, error: Exception) -> Problem:
        mark, context = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
        line = min(mark.line, len(self.lines) - 1) if mark else 0
        if hasattr(error, "position"):
            line = "\n".join(self.lines).count("\n", 0, error.position)
        if "\t" in self.lines[line]:
            cause, remedy = "This line is indented with a tab, and others with spaces.", "Use spaces throughout."
        else:
            what = getattr(error, "problem", None) or str(error).split("\n")[0]
            since = f", in what begins on line {context.line + 1}" if context and context.line < line else ""
            cause = f"This cannot be read as YAML ({what}{since})."
            remedy = "Check the indents and brackets, put a space after each key, and quote text that has a colon."
        return Problem(cause, remedy, file=self.document.file, line=line + 1)


def tidy_lines(text: str) -> list[str]:
    """Undo what editors and pasting from a page do to a file. Every line keeps its number."""
    text = re.sub("[\u00a0\u202f]", " ", text.rstrip("\x1a"))
    text = _PASTED_PATH.sub(lambda path: path[0].replace("\\", "\\\\"), text)
    lines = ["" if line.startswith("```") else line for line in re.split("\r\n|\r|\n", text)]
    is_json = next((line.lstrip() for line in lines if line.lstrip()[:2] not in ("", "//")), "").startswith("{")
    if is_json:
        lines = ["" if line.lstrip().startswith("//") else line for line in lines]
    bodies = [line.lstrip(" \t") for line in lines]
    indents = [line.removesuffix(body) if body[:1] not in "#" else "" for line, body in zip(lines, bodies, strict=True)]
    # YAML forbids tabs, but their meaning is unclear only where they indent it alongside spaces.
    is_clear = is_json or " " not in "".join(indents)
    return [
        indent + body.replace("\t", " ") if "\t" in indent and not is_clear else _spaced(line, body)
        for line, indent, body in zip(lines, indents, bodies, strict=True)
    ]


def _spaced(line: str, body: str) -> str:
    return line.removesuffix(body).replace("\t", "  ") + body.replace("\t", " ")


def _split_by_a_decimal_comma(entries: list[Any]) -> str | None:
    """The `0,5min` of `[0,5min, 2min]`: a lone comma between digits, in a list whose other commas have a space."""
    pairs = [pair for pair in pairwise(entries) if all(isinstance(each, events.ScalarEvent) for each in pair)]
    tight = [second.start_mark.index == first.end_mark.index + 1 for first, second in pairs]
    if all(tight) or any(map(all, pairwise(tight))):
        return None
    joined = (f"{a.value},{b.value}" for a, b in compress(pairs, tight) if not a.style and not b.style)
    return next((text for text in joined if re.fullmatch(r"\d+,\d+[^.:]*", text)), None)


def _size(event: Any) -> int:
    return 1 + len(getattr(event, "value", "")) // limits.CHARACTERS_PER_NODE


def _text(event: Any) -> str:
    # JSON writes a character beyond the basic plane as two escapes; macOS may write an accent apart from its letter.
    return unicodedata.normalize("NFC", event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _scalar(event: Any, prose: bool) -> Any:
    text = _text(event)
    # Whether 2.000 is two is for its key to say.
    if event.style or POINTED_THOUSANDS.fullmatch(text) or (prose and text not in ("", "~", "null")):
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if len(text) < 100 and _FRACTIONAL.fullmatch(text) else text
