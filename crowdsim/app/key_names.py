"""Call a key by the way to it through the forms."""

from collections.abc import Iterator, Sequence

from crowdsim import Draft, Nouns
from crowdsim.app.form_layout import TABS, KeyPath, tab_of
from crowdsim.app.forms import Field, form


def place_of(draft: Draft, path: KeyPath, nouns: Nouns) -> str:
    """Say where a key is, as its form does: 'physicians, night, Posts'."""
    fields = form(draft, tab_of(path), nouns).walk() if tab_of(path) != "guesses" else ()
    trail = [one for one in fields if one.path and path[: len(one.path)] == one.path]
    in_a_file = path[len(trail[0].path) :][:1] if trail and trail[0].names_a_file else ()  # a site, say
    return ", ".join(map(str, (_trail(trail[::-1]) or TABS[tab_of(path)].title, *in_a_file)))


def key_names(draft: Draft, nouns: Nouns) -> dict[str, str]:
    """Give each dotted key its place in the forms."""
    return {key: _trail(trail) for key, trail in _keys(draft, nouns, [tab for tab in TABS if tab != "guesses"])}


def name_the_guesses(guesses: Field, draft: Draft, nouns: Nouns) -> None:
    """Offer each figure that the file states as a guess, by its name in the forms."""
    keys = list(_keys(draft, nouns, ("work", "people", "machine", "map")))
    names = {key: _trail(trail) for key, trail in keys if trail[-1].is_set and trail[-1].kind in ("typed", "varies")}
    for child in guesses.children:
        stated = next((trail[-1] for key, trail in keys if key == child.label), None)
        child.help = f"The rest of the scenario has {stated.value}." if stated and stated.kind == "typed" else ""
        child.label = names.pop(child.label, child.label)
    guesses.choices = names


def _keys(draft: Draft, nouns: Nouns, tabs: Sequence[str]) -> Iterator[tuple[str, list[Field]]]:
    """Yield each dotted key with the fields that lead to it."""

    def below(trail: list[Field], holder: Field) -> Iterator[tuple[str, list[Field]]]:
        for child in holder.children if holder.kind in ("block", "named") else ():
            yield ".".join(map(str, child.path)), [*trail, child]
            yield from below([*trail, child], child)

    for tab in tabs:
        yield from below([], form(draft, tab, nouns))


def _trail(fields: list[Field]) -> str:
    return ", ".join(one.label for one in fields if one is fields[-1] or (one.kind != "named" and one.path[1:]))
