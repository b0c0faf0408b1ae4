"""What the theory says of a scenario, for any front end."""

from crowdsim.report.common.answer import Answer, KeyFigure, Topic
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.theory import words as theory_words
from crowdsim.report.common.wording import stated_share
from crowdsim.studies.bounds import TheoryStudy


def bounds_answer(study: TheoryStudy) -> Answer:
    """Give the idealised twin's errors and the labels that it needs, with the ways in which the scenario differs."""
    headline, nouns = theory_words.headline(study), study.scenario.nouns
    if study.curves is None:
        return Answer(headline)
    twin = [
        theory_words.mix_sentence(study.curves, study.shares, nouns),
        theory_words.belief_sentence(study.curves),
        *theory_words.departure_sentences(study.departures, nouns),
    ]
    return Answer(
        headline=headline,
        sentences=[f"{theory_words.caveat(study.departures, nouns)} To simulate the service itself, use crowdsim run."],
        key_figures=_key_figures(study),
        details=[*theory_words.bounds_tables(study), Topic("The idealised twin", twin)],
    )


def _key_figures(study: TheoryStudy) -> list[KeyFigure]:
    nouns, figures = study.scenario.nouns, []
    for policy in ("uni", "us"):
        if f"{policy}_error" in study.logs:
            error = theory_words.log_share(study.logs[f"{policy}_error"])
            labels = theory_words.per_task(study.scenario.dispatch.labels_per_task or 0, nouns)
            figures.append(KeyFigure(policy_title(policy), error, f"wrong in the twin, at {labels}"))
    if target := study.target:
        note = nouns.fill("{labels} per {task} for the twin to reach the target of ") + stated_share(target.error)
        for policy, needed in (("uni", target.uni), ("us", target.us)):
            figures.append(KeyFigure(policy_title(policy), theory_words.labels_needed(needed.exact), note))
    return figures
