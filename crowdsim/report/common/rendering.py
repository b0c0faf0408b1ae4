"""Fill a template. Everything that a template is given is escaped, so a user's text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from crowdsim.execution.versions import versions
from crowdsim.report.common import colours, names, wording

# Each is both a filter, `value | share`, and a value to pass on, `value | estimate(share)`.
_WORDS = (
    wording.number,
    wording.share,
    wording.stated_share,
    wording.estimate,
    wording.counted,
    wording.listed,
    names.policy_name,
    names.policy_code,
    names.policy_title,
    colours.policy_colours,
)


def render(
    template: str, *, title: str, command: str | None, caveats: Sequence[str] | None = None, **values: object
) -> str:
    """Return the page as HTML. `command` is the line that repeats the result, if one can, and `caveats` are those
    of the scenario that the page is about.

    A template gets finished values (text, tables and charts), and never a module or a study to work them out from.
    """
    shared = {"title": title, "command": command, "caveats": caveats, "versions": versions()}
    return wording.printable(_environment().get_template(template).render(shared | values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("crowdsim.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    words = {word.__name__: word for word in _WORDS}
    environment.filters.update(words, headings=_headings, with_keys=_with_keys)
    environment.globals.update(words)
    environment.globals["ui"] = environment.get_template("common/macros.html.jinja").module
    return environment


def _headings(html: str) -> list[tuple[str, Markup]]:
    """The anchor and title of each `ui.section`, so that the contents list only the sections that a page has."""
    return [(anchor, Markup(title)) for anchor, title in re.findall(r'<section id="([^"]+)">\s*<h2>(.*?)</h2>', html)]


def _with_keys(sentence: str) -> Markup:
    """A message names a file's keys in backticks, which a page sets as code."""
    return Markup(re.sub(r"`([a-z_.]+)`", r"<code>\1</code>", str(escape(sentence))))
