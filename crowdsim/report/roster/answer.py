"""What `roster` comes to, for any front end."""

from crowdsim.report.common.answer import Answer
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.rosters import parts, words
from crowdsim.report.common.runs.shifts import on_shortage, on_weakest_hours
from crowdsim.report.common.runs.standing import standing
from crowdsim.studies.rostering.study import RosterStudy


def roster_answer(study: RosterStudy) -> Answer:
    """Say how many to employ, and whether the posts that they fill are good enough."""
    return Answer(
        headline=_headline(study),
        tone=study.verdict or "plain",
        sentences=[*_on_service(study), *parts.sentences(study.rosters)],
        key_figures=parts.key_figures(study.rosters),
        details=[
            *parts.line_tables(study.rosters),
            *(drawing.ledger for drawing in parts.drawings(study.rosters)),
        ],
    )


def _headline(study: RosterStudy) -> str:
    if study.rosters.impossible:
        return words.no_roster(study.rosters)
    whom = words.whom_to_employ(study.rosters)
    if study.verdict == "missed" or study.run.undone:
        return f"These posts take {whom}, but they fall short of what the service needs."
    if study.verdict == "unclear":
        return f"These posts take {whom}, and may or may not meet the targets."
    return f"To fill these posts, employ {whom}."


def _on_service(study: RosterStudy) -> list[str]:
    run = study.run
    if study.rosters.impossible:
        return ["Loosen the rule, or take those shifts from the group."]
    under = f"Under {policy_title(run.featured)}, the service" if run.scenario.has_choice_of_policy else "The service"
    advice = " To find posts that do, try crowdsim plan."
    if run.undone:
        return [f"{under} does not get through its work.{advice}"]
    if not run.judgements[run.featured]:
        return ["The file sets no targets, so nothing says whether these posts are enough."]
    sentences = [f"{under} {standing(run.scenario, run.judgements[run.featured])}."]
    if week := run.weeks.get(run.featured):
        sentences += on_weakest_hours(run.scenario, week)
    if run.shortage:
        sentences += on_shortage(run.scenario, run.shortage)
    if run.verdict == "missed":
        sentences.append("To find posts that meet every target, try crowdsim plan.")
    return [" ".join(sentences)]
