"""Each domain's words, for warnings and pages alike."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Nouns:
    """What a domain calls a task, a predictor and a label."""

    task: str
    tasks: str
    a_task: str
    predictor: str
    predictors: str
    a_predictor: str
    label: str
    labels: str
    a_label: str

    def fill(self, text: str) -> str:
        """'{Labels} per {task}' becomes 'Opinions per case'. For our own phrases only, never a user's text."""
        words = asdict(self)
        return text.format(**words, **{key.capitalize(): word.capitalize() for key, word in words.items()})


NOUNS = {
    "medical": Nouns(
        "case", "cases", "a case", "physician", "physicians", "a physician", "opinion", "opinions", "an opinion"
    ),
    "patrol": Nouns("site", "sites", "a site", "patrol", "patrols", "a patrol", "check", "checks", "a check"),
    "crowd": Nouns("item", "items", "an item", "worker", "workers", "a worker", "label", "labels", "a label"),
}
PATROL_ON_A_MAP = Nouns("task", "tasks", "a task", "patrol", "patrols", "a patrol", "visit", "visits", "a visit")
