"""Keys and values as YAML text. Every file and excerpt that crowdsim writes in YAML comes from here."""

import io
import json
import re
import sys
from collections.abc import Iterable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

_COMMENT_COLUMN = 50


class _Quoting(SafeRepresenter):
    """Inside braces, ruamel leaves a leading question mark or colon bare, and then cannot read it back."""

    needs_quotes = r"[?:].*"

    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        is_quoted = re.fullmatch(self.needs_quotes, value, re.DOTALL)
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
    if isinstance(value, str) and (re.fullmatch(_QuotingClocks.needs_quotes, value) or not value.isprintable()):
        return json.dumps(value, ensure_ascii=not value.isprintable())
    return as_yaml([value], one_line=True)[1:-1]


def _shortest(digits: str) -> float:
    return int(digits[:-2]) if digits.endswith(".0") else float(digits)


def with_comments(lines: Iterable[tuple[str, str]]) -> str:
    """Join lines of YAML, each with its comment or with none, and line the comments up."""
    return "".join(f"{line:<{_COMMENT_COLUMN}}  # {note}\n" if note else f"{line}\n" for line, note in lines)


def quoted(text: str) -> str:
    """Write a user's text so that it stays text, on one line. JSON's strings are YAML's too."""
    return json.dumps("".join(letter if letter.isprintable() else " " for letter in text), ensure_ascii=False)
