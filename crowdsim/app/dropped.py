"""A file that was dropped in: how it is read, and the scenario that it gives."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import crowdsim
from crowdsim import InputError, Preview, Problem, Result
from crowdsim.app.desk import Desk
from crowdsim.app.jobs import Job, problems_of

MOST_BYTES = 200_000_000
OWN_ANSWER = "own"


class Kind(NamedTuple):
    title: str
    meaning: str
    roles: dict[str, str]  # what each column is for
    meanings: dict[str, str]  # what an answer or an outcome may stand for


KINDS = {
    "work": Kind(
        "A work log",
        "A row for each job, with when it came, began and ended.",
        {
            "arrived": "When it arrived",
            "started": "When work began",
            "ended": "When work ended",
            "wait": "How long it waited",
            "service": "How long it took",
            "worker": "Who did it",
            "class": "Its class",
            "outcome": "How it ended",
            "task": "Its number",
        },
        {"served": "Served", "abandoned": "Gave up waiting", "ignored": "Leave out"},
    ),
    "arrivals": Kind(
        "Arrivals",
        "When work came in, one by one or counted by the hour.",
        {"arrival_time": "When it arrived", "arrival_count": "How many", "arrival_id": "Its number"},
        {},
    ),
    "labels": Kind(
        "Labels",
        "The answers that people gave, to learn how often they are right.",
        {"task": "What was judged", "worker": "Who judged it", "label": "Their answer", "truth": "The right answer"},
        {"positive": "Positive", "negative": "Negative", OWN_ANSWER: "An answer of its own", "ignored": "Leave out"},
    ),
}


class Reading(NamedTuple):
    """What came of one way of reading the file."""

    result: Result | None
    scenario_text: str
    problems: tuple[Problem, ...]
    columns: dict[str, str]  # by role
    answers: dict[str, str]  # what each value was taken to mean


@dataclass
class Dropped:
    """The choices are the person's own corrections. All else is left for `fit` to find."""

    desk: Desk
    file: Path
    kind: str = ""
    preview: Preview | None = None
    columns: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)  # `sheet`, `dates` and `within`
    job: "Job[Reading] | None" = None
    earlier: Reading | None = None

    @property
    def reading(self) -> Reading | None:
        """The latest, which stays on the screen while the next is made."""
        return (self.job and self.job.found) or self.earlier

    @property
    def meanings(self) -> dict[str, str]:
        """What each answer or outcome stands for. Once the file is read, that is what was really taken."""
        found = self.reading.answers if self.reading else {}
        is_read = self.job and self.job.found and self.job.found.result
        return self.answers | found if is_read else found | self.answers

    def choose(self, what: str, value: str, key: str = "") -> None:
        """Take one correction, and read the file again."""
        if what == "kind":
            self.kind, self.columns, self.answers, self.earlier = value, {}, {}, None
        elif what == "answer" and value == OWN_ANSWER:  # then no answer is folded into yes or no
            others = {answer: own for answer, own in self.meanings.items() if answer != key}
            self.answers = {answer: own for answer, own in others.items() if own == "ignored"}
        elif what == "answer":
            self.answers = self.meanings | {key: value}
        else:
            (self.columns if what == "column" else self.options)[key] = value
            self.answers = {} if key in ("label", "outcome") else self.answers
        self.start(keep_earlier=what != "kind")

    def start(self, keep_earlier: bool = False) -> None:
        self.earlier = self.reading if keep_earlier else None
        if self.job:
            self.job.cancel()
        self.job = Job(self.desk.workshop, None, self._read)

    def as_scenario(self) -> str:
        """Write the fitted scenario into the folder, and return its name."""
        found = self.job and self.job.found
        if not found or not found.result:
            raise InputError(Problem("The file has not been read yet.", "Wait for it, or correct how it is read."))
        return self.desk.create(found.scenario_text, crowdsim.folder_name(self.file.name))

    def _read(self, _: "Job[Reading]") -> Reading:
        try:
            self.preview = crowdsim.preview(self.file, self.options.get("sheet") or None)
        except InputError:  # `fit` knows more layouts than tables, and says what is wrong with the rest
            self.preview = None
        self.kind = kind = self.kind or (self.preview.kind if self.preview else "labels")
        chosen = {role: name for role, name in self.columns.items() if name}
        try:
            result: Any = crowdsim.fit(**self._arguments(kind, chosen))
        except InputError as error:
            columns, answers = _as_read(kind, error)
            return Reading(None, "", problems_of(error), columns, answers or self._unread_answers(chosen))
        result.answer  # noqa: B018 - put into words here, not while a screen waits
        return Reading(result, result.scenario_text, (), *_as_read(kind, result))

    def _arguments(self, kind: str, columns: dict[str, str]) -> dict[str, Any]:
        def meaning(word: str) -> list[str] | None:
            return [value for value, own in self.answers.items() if own == word] or None

        sheet, dates, within = (self.options.get(key) or None for key in ("sheet", "dates", "within"))
        if kind == "work":
            outcomes = {"abandoned": meaning("abandoned"), "work_ignore": meaning("ignored")}
            log = {"work": self.file, "work_columns": columns, "work_sheet": sheet, "dates": dates}
            return log | outcomes | {"within": within}
        if kind == "arrivals":
            return {"arrivals": self.file, "arrival_sheet": sheet, "dates": dates} | columns
        answers = {"positive": meaning("positive"), "ignore": meaning("ignored")}
        return {"labels": self.file, "sheet": sheet, "dates": dates} | columns | answers

    def _unread_answers(self, columns: dict[str, str]) -> dict[str, str]:
        """Where the reading stopped early, offer the values of the column of answers, or of the likeliest one."""
        few = self.preview.values if self.preview and self.kind == "labels" else {}
        likeliest = few.get(self.preview.answers or "") if self.preview else None
        return dict.fromkeys(few.get(columns.get("label", "")) or likeliest or (), "")


def _as_read(kind: str, outcome: Any) -> tuple[dict[str, str], dict[str, str]]:
    """Give the columns and the answers as a result, or a refusal, says that it found them."""
    if reading := getattr(outcome, "reading", None):
        return dict(reading.columns), dict(reading.outcomes)
    if kind != "labels" or isinstance(outcome, InputError):
        return {}, {}
    data = outcome.to_dict()["data"]
    columns = {role: ", ".join(names) for role, names in data["columns"].items()}
    if data.get("answers"):
        return columns, dict.fromkeys(data["answers"], OWN_ANSWER)
    answers = dict.fromkeys(data["positive_answers"], "positive") | dict.fromkeys(data["negative_answers"], "negative")
    return columns, answers


def named(desk: Desk, name: str) -> Dropped:
    """Give a dropped file, which is read afresh after a restart."""
    if name not in desk.dropped:
        desk.dropped[name] = Dropped(desk, desk.folder.own_file("dropped", name))
        desk.dropped[name].start()
    return desk.dropped[name]
