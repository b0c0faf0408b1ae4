"""What the reproduction of the paper comes to, for any front end."""

from crowdsim.report.common.answer import Answer, KeyFigure, Topic
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.wording import interval, mean, share
from crowdsim.report.paper import words
from crowdsim.studies.paper.setups import USUAL_LABELS
from crowdsim.studies.paper.study import PaperStudy


def paper_answer(study: PaperStudy) -> Answer:
    """Set each of the paper's claims beside what was measured."""
    claims = [
        Topic(f"Figure {figure}", [f"The paper: {claim}", f"We find: {found}"])
        for figure, (claim, found) in words.claims(study).items()
    ]
    questions = [Topic(question, [found]) for question, found in words.open_questions(study).values()]
    return Answer(words.headline(study), key_figures=_key_figures(study), details=claims + questions)


def _key_figures(study: PaperStudy) -> list[KeyFigure]:
    figures = []
    for figure, policy in (("1a", "uni"), ("1b", "us"), ("1b", "ig")):
        point = study.point(figure, policy, USUAL_LABELS)
        note = f"{interval(point.error, share)}; the theory gives {share(point.exact)}"
        figures.append(KeyFigure(policy_title(policy), mean(point.error, share), note))
    return figures
