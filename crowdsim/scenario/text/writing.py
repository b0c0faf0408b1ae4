"""Keys and values as YAML text. Every file and excerpt that crowdsim writes in YAML comes from here."""

import io
import json
import re
import sys
import textwrap
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

_COMMENT_COLUMN = 50
_PARAGRAPH_WIDTH = 100


class _Quoting(SafeRepresenter):
    """Inside braces, ruamel leaves a leading question mark or colon bare, and then cannot read it back. It also leaves
    "nULL" bare, which a scenario takes for null.
    """

    needs_quotes = r"[?:].*|(?i:null|true|false)"

    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        is_quoted = tag.endswith(":str") and re.fullmatch(self.needs_quotes, value, re.DOTALL)
        return super().represent_scalar(tag, value, '"' if is_quoted else style, anchor)


class _QuotingClocks(_Quoting):
    """Programs that read YAML 1.1 take a bare 22:00 for the number 1320."""

    needs_quotes = rf"{_Quoting.needs_quotes}|\d+:\d\d"


def as_yaml(value: object, one_line: bool = False) -> str:
    """Write plain values, such as a scenario's resolved keys, as a file would give them."""
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.default_flow_style, writer.width = one_line or None, sys.maxsize
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]  # the order of classes matters
    writer.Representer = _Quoting if one_line else _QuotingClocks
    writer.dump(json.loads(json.dumps(value), parse_float=_shortest), text)
    return text.getvalue().removesuffix("...\n").rstrip()


def inline(value: object) -> str:
    """Write a value on one line, in a form that may stand after a key, or inside brackets or braces."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return _inline_text(value) if isinstance(value, str) else _in_brackets(value)


@lru_cache(maxsize=1000)  # a table of confusions names each answer many times
def _inline_text(text: str) -> str:
    is_quoted = re.fullmatch(_QuotingClocks.needs_quotes, text) or not text.isprintable()
    return _in_quotes(text) if is_quoted else _in_brackets(text)


def _in_brackets(value: object) -> str:
    return as_yaml([value], one_line=True)[1:-1]


def _in_quotes(text: str) -> str:
    """JSON's strings are YAML's too, but JSON leaves some letters bare that YAML takes for the end of a line."""
    written = json.dumps(text, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else _escaped(ord(letter)) for letter in written)


def _escaped(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def paragraph(text: str) -> list[str]:
    """Write a long text as one value over several lines, to be indented under their key."""
    written = _in_quotes(" ".join(text.split()))
    return textwrap.wrap(written, _PARAGRAPH_WIDTH, break_long_words=False, break_on_hyphens=False)


def _shortest(digits: str) -> float:
    return int(digits[:-2]) if digits.endswith(".0") else float(digits)


def with_comments(lines: Iterable[tuple[str, str]]) -> str:
    """Join pairs of some YAML and a comment, either of which may be empty. A comment may hold a user's text."""
    return "".join(_commented(line, note) + "\n" for line, note in lines)


def _commented(line: str, note: str) -> str:
    if not note:
        return line
    comment = "# " + "".join(letter if letter.isprintable() else " " for letter in note)
    return f"{line:<{_COMMENT_COLUMN}}  {comment}" if line else comment
