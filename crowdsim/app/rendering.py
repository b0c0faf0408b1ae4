"""Fill a screen's template."""

import hashlib
import json
from functools import cache, partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from crowdsim import NOUNS
from crowdsim.app import dropped, week, words
from crowdsim.app.actions import address
from crowdsim.app.advice import for_the_app
from crowdsim.app.form_layout import KeyPath


def page(screen: str, version: int, values: dict[str, Any]) -> str:
    """Return the whole page. `version` is that of the state which it shows."""
    return _environment().get_template(f"{screen}.html.jinja").render(values, screen=screen, version=version)


@cache
def _environment() -> Environment:
    """Everything that a template is given is escaped, so a user's text stays text."""
    environment = Environment(
        loader=PackageLoader("crowdsim.app"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(plainly=_plainly, for_the_app=for_the_app, clock=week.clock, id=_element_id)
    environment.filters["json"] = partial(json.dumps, separators=(",", ":"))
    environment.globals.update(address=address, DAYS=week.DAYS, most_megabytes=dropped.MOST_BYTES // 10**6)
    return environment


@pass_context
def _plainly(context: Context, sentence: str, path: KeyPath = ()) -> str:
    return words.with_labels(for_the_app(sentence), context.get("nouns", NOUNS["crowd"]), path)


def _element_id(path: Any) -> str:
    return "f" + hashlib.sha256(ascii(tuple(path)).encode()).hexdigest()[:10]
