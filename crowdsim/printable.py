"""A user's text, made safe to show."""

import re

# Control characters steer a terminal and are illegal in XML.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# These reorder the text after them. Word puts them, unseen, around Hebrew and Arabic, which read rightly without.
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text as typed, but for characters that a terminal would obey or an XML reader refuse."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", _DIRECTION_MARKS.sub("", text))
