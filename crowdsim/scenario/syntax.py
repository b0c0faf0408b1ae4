"""YAML or JSON text to a Document.

Values are built from the parser's events, because its own loader stops at the first duplicate key,
expands aliases without limit, and reads 22:00 as a number in a file marked as YAML 1.1.
"""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from crowdsim.scenario import limits
from crowdsim.scenario.document import Document, KeyPath, plain
from crowdsim.scenario.problems import InputError, Problem, shown

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = re.compile(r"[+-]?\d{1,100}(_\d{3}){0,20}", re.ASCII)
# 2.000 stays text: as a count it may mean two thousand.
_FRACTIONAL = re.compile(r"(?![1-9]\d{0,2}\.000$)[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_PROSE = (("name",), ("description",))


def parse_document(text: str, file: str) -> Document:
    builder = _Builder(text, file)
    values = builder.read()
    if not isinstance(values, dict):
        cause = "The file is empty." if values is None else "The file holds no keys."
        remedy = "Write lines of the form key: value, or start from an example with: crowdsim new medical"
        raise InputError(Problem(cause, remedy, file=file, line=1))
    builder.document.values = values
    return builder.document


def parse_value(text: str, option: str) -> Any:
    """One value typed on the command line."""
    builder = _Builder(text, option)
    value = builder.read()
    if builder.document.problems:
        raise InputError(*builder.document.problems)
    return value


def parse_setting(text: str) -> tuple[str, Any]:
    """`KEY=VALUE`, as `--set` takes it."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip() or not value.strip():
        remedy = "Write KEY=VALUE, such as dispatch.confidence=99%; the value null removes a key."
        raise InputError(Problem(f"{shown(text)} is not a key and a value.", remedy, key="--set"))
    return key.strip(), parse_value(value, f"--set {key.strip()}")


class _Builder:
    def __init__(self, text: str, file: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        # No-break spaces come with text pasted from a page; tabs are harmless unless they indent YAML.
        text = re.sub("[\u00a0\u202f]", " ", text)
        if text.lstrip().startswith("{"):
            text = text.replace("\t", " ")
        self.lines = [_without_harmless_tabs(line) for line in text.split("\n")]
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
        self._count(event, 1, len(path))
        if event.tag is not None:
            raise self._refusal(event, "A value starts with !, which YAML reads as a tag.", "Remove it or use quotes.")
        if isinstance(event, events.ScalarEvent):
            value = _scalar(event, prose=path in _PROSE)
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
        while not isinstance(event := next(self.events), events.SequenceEndEvent):
            self.document.lines[*path, len(values)] = event.start_mark.line + 1
            values.append(self._node(event, (*path, len(values))))
        return values

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        values: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self.events), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self._refusal(event, "A key must be a plain word.", "Check the brackets on this line.")
            self._count(event, 1, len(path))
            key, first_line = _scalar(event, prose=True) or event.value, None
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
            cause, remedy = "This line is indented with a tab.", "Indent with spaces."
        else:
            what = getattr(error, "problem", None) or str(error).split("\n")[0]
            since = f", in what begins on line {context.line + 1}" if context and context.line < line else ""
            cause = f"This cannot be read as YAML ({what}{since})."
            remedy = "Check the indentation, brackets and quotes, and that a space follows each colon."
        return Problem(cause, remedy, file=self.document.file, line=line + 1)


def _without_harmless_tabs(line: str) -> str:
    body = line.lstrip(" \t")
    if not body or body.startswith("#"):
        return line.replace("\t", " ")
    return line[: len(line) - len(body)] + body.replace("\t", " ")


def _scalar(event: Any, prose: bool) -> Any:
    # JSON writes a character beyond the basic plane as two escapes.
    text = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if event.style or (prose and text):
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if len(text) < 100 and _FRACTIONAL.fullmatch(text) else text
