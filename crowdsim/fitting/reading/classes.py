"""Which answers are positive, which are negative and which are left out, or else that each stands for itself."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crowdsim.errors import InputError, Problem, shown
from crowdsim.fitting.reading.rows import CHOICES, LEVELS, Hints
from crowdsim.fitting.recorded import UNKNOWN, Indices
from crowdsim.printable import printable
from crowdsim.scenario import limits
from crowdsim.tables import Column, Table, a_few
from crowdsim.tables.numbers import without_exponent

_YES_OR_NO = [
    pair.split("/")
    for pairs in (
        "1/0 1/-1 yes/no y/n true/false t/f positive/negative pos/neg present/absent accept/reject",
        "ja/nein ja/nee ja/nej ja/nei j/n oui/non si/no sí/no sì/no sim/não sim/nao tak/nie ano/ne kyllä/ei igen/nem",
        "evet/hayır evet/hayir да/нет так/ні ναι/όχι 是/否 はい/いいえ 예/아니요 نعم/لا כן/לא",
        "positiv/negativ positif/négatif positif/negatif positivo/negativo positief/negatief",
        # As spreadsheets write TRUE and FALSE.
        "wahr/falsch vrai/faux verdadero/falso verdadeiro/falso vero/falso waar/onwaar sant/falskt prawda/fałsz "
        "истина/ложь",
    )
    for pair in pairs.casefold().split()
]
_YES, _NO = {yes for yes, _ in _YES_OR_NO}, {no for _, no in _YES_OR_NO}
_BLANKS = {"NA", "NaN", "nan", "NULL", "null", "#N/A"}  # as R, pandas, databases and spreadsheets write them
_NO_ANSWER = {"na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", "-", "."}
_NO_ANSWER |= {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}  # a spreadsheet's errors
_STRAY_LABELS, _STRAY_SHARE = 5, 0.002  # an answer with fewer may be a slip


def spelling(answer: str) -> str:
    """One spelling for `Yes.` and `yes`, and for `1`, `+1` and `1.0`."""
    text = " ".join(unicodedata.normalize("NFKC", answer).split()).casefold().replace("\u2212", "-")
    text = without_exponent(re.sub(r"(?<=[^\W\d])\.$", "", text))
    number = re.fullmatch(r"\+?(-?\d+)(?:[.,]0{1,2})?", text)
    return number[1] if number else text


def meaning(answer: str) -> str:
    """As `spelling`, and also one for all the ways to say yes, and one for no."""
    spelt = spelling(answer)
    return "yes" if spelt in _YES else "no" if spelt in _NO else spelt


def without_blanks(label: Column, hints: Hints) -> Column:
    """A program's word for an empty cell is no answer, unless the user names it."""
    stated = set(map(spelling, (*hints.positive, *hints.ignore)))
    return label.map(lambda cell: "" if cell in _BLANKS and spelling(cell) not in stated else cell)


@dataclass(frozen=True)
class Classes:
    """Sets of spellings. `answers` has every one that a label uses, with the way that it is most often typed."""

    answers: dict[str, str]
    positive: frozenset[str]
    ignored: frozenset[str]
    stated: bool  # whether it was the user who said what is positive
    named: tuple[str, ...] = ()  # the answers in order, where they are not folded into yes and no

    def of(self, cell: str) -> int:
        """1 if any value chosen is positive, UNKNOWN if there is none or all are ignored, and otherwise 0.

        Among named answers, it is the answer's place.
        """
        if self.named:
            return self.named.index(spelt) if (spelt := spelling(cell)) in self.named else UNKNOWN
        chosen = [names for names in map(_names, _choices(cell)) if not names & self.ignored]
        return int(any(names & self.positive for names in chosen)) if chosen else UNKNOWN

    def of_rows(self, column: Column) -> Indices:
        return np.array([self.of(value) for value in column.values], np.intp)[column.codes]

    @property
    def names(self) -> tuple[str, ...]:
        """The named answers, as they are most often typed."""
        return tuple(printable(self.answers[spelt]) for spelt in self.named)

    def typed(self, kind: int) -> list[str]:
        if self.named:
            return []
        return sorted(typed for typed in self.answers.values() if self.of(typed) == kind)

    def of_truth(self, table: Table, truth: Column, warnings: list[str]) -> Indices:
        """The class of each row's true answer, which may be spelt another way than the labels are."""
        values = {spelling(choice) for value in truth.values for choice in _choices(value)}
        missing = (values & _NO_ANSWER) - set(self.answers) - self.positive - ({"-"} if "+" in values else set())
        classes = replace(self, ignored=self.ignored | missing)
        values -= classes.ignored
        positives = {value for value in values if _names(value) & self.positive}
        foreign = values - set(self.answers) - positives
        if not foreign:
            return classes.of_rows(truth)
        if not self.named and (yes := _plainly_positive(values)) is not None and self.positive <= _YES | {"+"}:
            return replace(classes, positive=self.positive | yes).of_rows(truth)
        if self.stated and positives:
            warnings.append(f"No label says {a_few(sorted(foreign), 5)}. As a true answer it was counted as negative.")
            return classes.of_rows(truth)
        raise table.value_error(
            truth,
            next(value for value in truth.values if foreign & set(map(spelling, _choices(value)))),
            f"is not among the answers, which are {a_few(self.answers.values())}",
            "Spell the truth as the labels are spelt, or name the positive value of each with a --positive of its "
            "own. Use --ignore for a value that means that the truth is not known.",
        )


def find_classes(label: Column, file: str, hints: Hints, warnings: list[str]) -> Classes:
    """The user's word if they gave it; otherwise the answers must be plainly yes or no, or plainly several."""
    typed: Counter[str] = Counter()
    for value, count in zip(label.values, np.bincount(label.codes), strict=True):
        for choice in _choices(value):
            typed[choice] += int(count)
    answers: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for choice, count in sorted(typed.items(), key=lambda item: (-item[1], item[0])):
        answers.setdefault(spelling(choice), choice)
        counts[spelling(choice)] += count
    names = {name for answer in answers for name in _names(answer)}
    positive, ignored = frozenset(map(spelling, hints.positive)), frozenset(map(spelling, hints.ignore))
    left = [answer for answer, _ in counts.most_common() if not _names(answer) & ignored]
    tally = ", ".join(f"{shown(answers[answer])} ({counts[answer]:,})" for answer in left[:40])
    tally += f" and {len(left) - 40:,} more" if len(left) > 40 else ""

    if positive & ignored:
        cause = f"{a_few(sorted(positive & ignored))} is given to both --positive and --ignore."
        raise InputError(Problem(cause, "Leave one of them out.", file))
    if not left:
        raise InputError(Problem("No answer is left to use.", "Check --label and --ignore.", file))
    if positive and not positive & names:
        raise InputError(Problem(f"No answer is {a_few(hints.positive)}.", f"Give --positive one of: {tally}.", file))
    if unused := [value for value in hints.ignore if spelling(value) not in names]:
        warnings.append(f"No answer is {a_few(unused)}, so --ignore left out no label for it.")
    if not positive:
        yes = _plainly_positive(left)
        if yes is None and (named := _several(label, {answer: counts[answer] for answer in left})):
            if odd := [answers[answer] for answer in named if _is_odd(answer, counts)]:
                warnings.append(
                    f"{a_few(odd)} was taken for an answer of its own. If it is a slip, or means no answer, correct "
                    "it or give it to --ignore."
                )
            return Classes(answers, positive, ignored, False, named)
        if yes is None:
            cause = f"The answers are {tally}: not a plain yes or no."
            if len(left) > limits.ANSWERS:
                cause += f" At most {limits.ANSWERS} answers can be kept apart, so check --label, or join similar ones."
            raise InputError(Problem(cause, _flags(left, answers), file))
        positive = frozenset(yes or {"1"})
    elif doubtful := [answers[answer] for answer in left if answer in _NO_ANSWER - positive and len(left) > 2]:
        warnings.append(f"{a_few(doubtful)} was counted as negative. If it means no answer, give it to --ignore.")
    return Classes(answers, positive, ignored, bool(hints.positive))


def _several(label: Column, counts: dict[str, int]) -> tuple[str, ...]:
    """Put the answers in order, if three or more are in real use and each label gives one. Numbers go by size."""
    usual = [answer for answer in counts if not _is_odd(answer, counts)]
    has_two_spellings = len(_YES & counts.keys()) > 1 or len((_NO - {"-1"}) & counts.keys()) > 1
    has_choices = any(len(_choices(value)) > 1 for value in label.values)
    if len(usual) < 3 or len(counts) > limits.ANSWERS or has_two_spellings or has_choices:
        return ()
    return tuple(sorted(counts, key=lambda one: (0, int(one), one) if re.fullmatch(r"-?\d{1,9}", one) else (1, 0, one)))


def _is_odd(answer: str, counts: dict[str, int]) -> bool:
    return answer in _NO_ANSWER - {"none"} or counts[answer] < max(_STRAY_LABELS, _STRAY_SHARE * sum(counts.values()))


def _plainly_positive(spellings: Iterable[str]) -> set[str] | None:
    """Those that say yes, if all say yes or no. Beside -1 and 1, a 0 is a third answer."""
    found = set(spellings)
    if found == {"+", "-"}:
        return {"+"}
    return found & _YES if found <= _YES | _NO and not found >= {"0", "-1"} else None


def _flags(left: Sequence[str], answers: dict[str, str]) -> str:
    odd = [answer for answer in left if answer not in _YES | _NO]
    if len(odd) == 1 and len(left) > 2:
        return f'Leave the odd one out with --ignore "{answers[odd[0]]}", or say what is positive with --positive.'
    return (
        'Say which counts as positive with --positive "ANSWER" (repeat it for several). The rest are then negative, '
        "but for any that you leave out with --ignore."
    )


def _choices(cell: str) -> list[str]:
    return [choice.strip() for choice in cell.split(CHOICES) if choice.strip()]


def _names(choice: str) -> set[str]:
    """A value from a taxonomy answers to its whole path, and to each level of it."""
    return {spelling(choice), *map(spelling, choice.split(LEVELS))}
