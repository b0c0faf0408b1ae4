"""A user's text, made safe to show."""

import re

# Control characters steer a terminal and are illegal in XML; the bidirectional overrides reorder the text after them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text as typed, but for characters that a terminal would obey or an XML reader refuse."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)
