"""Conflicts over named answers: names that do not match, and keys that have a meaning only for yes and no."""

from collections.abc import Collection, Iterator

from crowdsim.errors import listed, suggest
from crowdsim.scenario.keys.dispatch import ConfidenceByAnswer
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.text.document import Conflict, KeyPath
from crowdsim.scenario.usage import used_keys

_ONLY_FOR_YES_AND_NO = {
    "prevalence": "The shares under `answers` take its place.",
    "sensitivity": "Give `accuracy`, or a `confusion` row for each answer.",
    "specificity": "Give `accuracy`, or a `confusion` row for each answer.",
    "positive_above": "The likeliest answer is decided. To be surer of one, give it its own `confidence`.",
    "any_positive": "Use `disagree` or `unsure`.",
    "all_negative": "Use `disagree` or `unsure`.",
    "machine": "Describe the model as a group with a `confusion`, and give it the first step.",
    "trouble": "Remove one of the two.",
}
_ONLY_FOR_ANSWERS = ("answers", "lure", "confusion")
_BY_ANSWER = ("missed", "false_alarms")


def in_answers(scenario: Scenario) -> Iterator[Conflict]:
    for key in used_keys(scenario):
        if not scenario.answers:
            if key.name in _ONLY_FOR_ANSWERS or (key.name in _BY_ANSWER and isinstance(key.value, dict)):
                cause = f"This `{key.name}` needs named `answers`, and `tasks` has none."
                yield Conflict(key.place, cause, "List them under tasks, or remove this.")
        elif key.name in _ONLY_FOR_YES_AND_NO and key.section != "Machine":
            cause = f"`{key.name}` has a meaning only for yes and no, and these tasks have named `answers`."
            yield Conflict(key.place, cause, _ONLY_FOR_YES_AND_NO[key.name])
        elif key.name in _BY_ANSWER and key.section == "Prices":
            cause = f"`{key.name}` prices a mistake between yes and no, and these tasks have named `answers`."
            yield Conflict(key.place, cause, "Remove it, and set a target for the answer that matters.")
        elif key.name in _BY_ANSWER and not isinstance(key.value, dict):
            remedy = f"Name it, as in {key.name}: {{{scenario.answers[-1]}: 10%}}."
            yield Conflict(key.place, "With named `answers`, this target is for one of them.", remedy)
        elif key.name in (*_BY_ANSWER, "answers"):
            yield from _unknown(key.place, key.value, scenario.answers)
        elif key.name == "confusion":
            yield from _incomplete(key.place, key.value, scenario.answers)
            for truth, row in key.value.items():
                yield from _unknown((*key.place, truth), row, scenario.answers)
        elif isinstance(key.value, ConfidenceByAnswer):
            yield from _incomplete(key.place, key.value.by_answer, scenario.answers)


def _unknown(path: KeyPath, names: Collection[str], answers: list[str]) -> Iterator[Conflict]:
    for name in names:
        if name not in answers:
            yield Conflict((*path, name), f"{name} is not one of the `answers`.", suggest(name, answers))


def _incomplete(path: KeyPath, names: Collection[str], answers: list[str]) -> Iterator[Conflict]:
    unknown = list(_unknown(path, names, answers))
    yield from unknown
    if not unknown and (missing := [answer for answer in answers if answer not in names]):
        yield Conflict(path, f"Nothing is given for {listed(missing)}.", "Give each of the `answers` its own.")
