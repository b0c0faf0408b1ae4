"""What a check comes to, for any front end."""

from crowdsim.report.check import tables, words
from crowdsim.report.common.answer import Answer, Topic
from crowdsim.report.common.said_back.scenario import FLATTERING, describe, flattering_defaults
from crowdsim.report.common.table import Table
from crowdsim.studies.check import CheckStudy

_TONES = {
    "short": "missed",
    "ends_early": "unclear",
    "tight": "unclear",
    "short_hours": "unclear",
    "enough": "plain",
    "unknown": "plain",
}


def check_answer(study: CheckStudy) -> Answer:
    """Say whether there are enough people, and say the scenario back in plain words."""
    scenario, outlook = study.scenario, study.outlook
    details: list[Topic | Table] = [Topic(scenario.name, [scenario.description] if scenario.description else [])]
    details += [Topic(*topic) for topic in describe(scenario)]
    if flattering := flattering_defaults(scenario):
        details.append(Topic(FLATTERING, flattering))
    if votes := tables.vote_tables(scenario, outlook):
        details += [Topic(tables.VOTES_HEADING, [tables.VOTES_NOTE]), *votes]
    details += tables.capacity_tables(scenario, outlook)
    return Answer(
        headline=words.headline(study),
        tone=_TONES[study.staffing],
        sentences=[*words.verdicts(study), words.why_no_estimate(study) or words.ESTIMATE_NOTE],
        details=details,
    )
