"""Named answers in words: how common each is, how people confuse them, and how sure of each one must be."""

from collections.abc import Iterator, Mapping

from crowdsim.report.common.names import Nouns
from crowdsim.report.common.wording import Unit, listed, share, stated_share
from crowdsim.scenario.keys.dispatch import Confidence, ConfidenceByAnswer
from crowdsim.scenario.model import Scenario


def shares_text(shares: Mapping[str, float], unit: Unit = stated_share) -> str:
    """'“ok” for 80%, “spam” for 12% and “abuse” for 8%'."""
    return listed(f"“{answer}” for {unit(part)}" for answer, part in shares.items() if part)


def about_answers(scenario: Scenario) -> str:
    """Say how common each answer is among all the tasks."""
    classes = scenario.task_classes
    shares = {
        answer: sum(one.share * (one.answers or {}).get(answer, 0.0) for one in classes) for answer in scenario.answers
    }
    if scenario.tasks.classes:
        return f"In all, the true answer is {shares_text(shares, share)}."
    return f"The true answer is {shares_text(shares)}."


def about_lure(scenario: Scenario, nouns: Nouns) -> str:
    if not scenario.tasks.lure:
        return f"No {nouns.task} tempts people to the same wrong answer."
    lure = stated_share(scenario.tasks.lure)
    return f"Each has one tempting wrong answer, which draws {lure} of its wrong {nouns.labels}."


def about_confusion(confusion: Mapping[str, Mapping[str, float]], where: str) -> Iterator[str]:
    for truth, row in confusion.items():
        yield f"Where the truth is “{truth}”{where}, they say {shares_text(row)}."


def confidence_text(sure: Confidence, word: str) -> str:
    """Say “99% sure of a positive or 90% of a negative”, where `word` is “sure of”. Equal levels are said once."""
    sides = {"a positive": sure.positive, "a negative": sure.negative}
    if isinstance(sure, ConfidenceByAnswer):
        sides = {f"“{answer}”": level for answer, level in sure.by_answer.items()}
    by_level: dict[float, list[str]] = {}
    for side, level in sides.items():
        by_level.setdefault(level, []).append(side)
    noun, preposition = word.split()
    if len(by_level) == 1:
        return f"{stated_share(sure.positive)} {noun}"
    (first, named), *others = ((stated_share(level), listed(own, "or")) for level, own in by_level.items())
    return " or ".join([f"{first} {word} {named}", *(f"{level} {preposition} {own}" for level, own in others)])
