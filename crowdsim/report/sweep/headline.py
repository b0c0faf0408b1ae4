"""What a sweep recommends, or where the rota holds, in sentences."""

import math
from collections.abc import Iterator

from crowdsim.report.common.advice.outcomes import figure, spent
from crowdsim.report.common.advice.requirements import dropped_guards, ruled_out
from crowdsim.report.common.advice.rule import stopping_rule
from crowdsim.report.common.advice.timeless import no_guide
from crowdsim.report.common.advice.trade_off import trade_off_sentences
from crowdsim.report.common.description import under
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.settings import setting_name, setting_value, settings_text
from crowdsim.report.common.wording import counted, estimate, listed, quoted, share
from crowdsim.studies.sweep_results import Choice, SweepStudy

_MOST_VALUES = 4  # listed one by one


def headline(study: SweepStudy) -> str:
    if study.guesses and not study.choice_keys:
        return _where_it_holds(study)
    if study.recommended:
        return " ".join([*no_guide(study.scenario, study.timeless), _recommendation(study)])
    what = _described(study)
    if study.advice.passed_over:
        return f"No point that meets the targets also keeps the guards. The cheapest of them has {what}."
    if not any(row.outcome.mean("labels") > 0 and not row.outcome.overloaded for row in study.rows):
        return "No point gives a working service: each is overloaded, or has nothing to measure."
    if study.featured.outcome.judgements:
        return f"No point clearly meets every target{_throughout(study)}. The nearest has {what}."
    if not study.scenario.has_accuracy:
        return f"The cheapest point that keeps up has {what}."
    error = estimate(study.featured.outcome.figures["error"], share)
    return f"The fewest wrong decisions, {error}, come with {what}."


def follow_up(study: SweepStudy) -> list[str]:
    """The paragraphs below the headline."""
    advice = study.advice
    paragraphs = (
        dropped_guards(study.scenario, advice.dropped, "point"),
        _on_guesses(study),
        trade_off_sentences(study.scenario, advice.trade_off) if advice.trade_off else (),
        _passed_over(study),
        _tally(study),
    )
    return list(filter(None, map(" ".join, paragraphs)))


def _recommendation(study: SweepStudy) -> str:
    best = "The point with the least pay and harm" if study.scenario.prices else "The cheapest point"
    does = "meets every target" if study.featured.outcome.judgements else "keeps up"
    guards = " and keeps the guards" if study.advice.passed_over else ""
    return f"{best} that {does}{_throughout(study)}{guards} has {_described(study)}."


def _described(study: SweepStudy) -> str:
    row = study.featured
    scenario = study.points[row.point].scenario
    rule = stopping_rule(scenario, row.policy) if study.recommended else ""
    cost = spent(scenario, study.spending, row.outcome)
    settings = settings_text(study.scenario, study.featured_choice.settings)
    policy = under(scenario, row.policy)
    return f"{settings}{policy and f',{policy}'}{rule}, for {cost}"


def _throughout(study: SweepStudy) -> str:
    return f" at all the values tried of {_guessed(study)}" if study.guesses else ""


def _guessed(study: SweepStudy) -> str:
    return listed(setting_name(study.scenario, key) for key in study.guesses)


def _where_it_holds(study: SweepStudy) -> str:
    choice = study.featured_choice
    policy = under(study.scenario, choice.policy)
    lead = f"The rota as it stands{policy and f',{policy},'}"
    if not study.featured.outcome.judgements:
        return f"Over these values of {_guessed(study)}, {_range_of_results(study, choice)}{policy}."
    if choice.holds == len(choice.rows):
        return f"{lead} meets every target{_throughout(study)}."
    if not choice.holds:
        return f"{lead} clearly meets its targets at none of the values tried of {_guessed(study)}."
    return f"{lead} meets every target {_region(study, choice)}."


def _range_of_results(study: SweepStudy, choice: Choice) -> str:
    usual = "error" if study.scenario.has_accuracy else "turnaround_p90"
    shown = figure(study.scenario, "time_to_find_mean" if study.scenario.trouble else usual)
    means = [mean for row in choice.rows if not math.isnan(mean := row.outcome.mean(shown.key))]
    low, high = (shown.unit(end(means, default=math.nan)) for end in (min, max))
    return f"{quoted(shown.name)} goes from {low} to {high}"


def _region(study: SweepStudy, choice: Choice) -> str:
    """'with tasks an hour at 4 or 5, but not at 6', or for several keys, the values that are safe whatever the rest."""
    parts = []
    for key in study.guesses:
        safe = study.values_that_hold(choice, key)
        others = [value for value in study.variations[key] if value not in safe]
        if safe:
            parts.append(f"with {setting_name(study.scenario, key)} {_values(study, key, safe)}")
    if len(study.guesses) == 1:
        return f"{parts[0]}, but not clearly {_values(study, key, others)}"
    count = f"at {choice.holds:,} of {counted(len(choice.rows), 'point')}"
    if parts:
        return f"{count}, and at all of those {listed(parts, 'or')}"
    held = (study.points[row.point].settings for row in choice.rows if row.outcome.verdict == "met")
    first = {key: value for key, value in next(held).items() if key in study.guesses}
    return f"{count}, such as {settings_text(study.scenario, first)}"


def _values(study: SweepStudy, key: str, values: list[object]) -> str:
    texts, every = [setting_value(key, value) for value in values], study.variations[key]
    first = every.index(values[0])
    if len(values) > _MOST_VALUES and every[first : first + len(values)] == values:
        return f"from {texts[0]} to {texts[-1]}"
    return f"at {listed(texts, 'or')}"


def _on_guesses(study: SweepStudy) -> Iterator[str]:
    if not study.guesses:
        return
    choice = study.featured_choice
    if study.choice_keys and 0 < choice.holds < len(choice.rows):
        yield f"It holds {_region(study, choice)}."
    yield f"Nobody chooses {_guessed(study)}, so no value is recommended."
    if study.choice_keys:
        at = {key: study.points[study.featured.point].settings[key] for key in study.guesses}
        yield f"The figures here are for {settings_text(study.scenario, at)}."
    elif choice.holds < len(choice.rows) and study.featured.outcome.judgements:
        yield "To find a rota that allows for your doubt, list it under `unsure` and run crowdsim plan."


def _passed_over(study: SweepStudy) -> Iterator[str]:
    """Name each guard that ruled out a point, by the cheapest that it ruled out."""
    named = set()
    for place, standing in study.advice.passed_over.items():
        failure = next(one for one in standing.unmet.values() if one.verdict == "missed")
        if failure.guard not in named:
            named.add(failure.guard)
            choice = study.holding[place]
            policy = f" under {policy_title(choice.policy)}" if len(study.policies) > 1 else ""
            point = f"the point with {settings_text(study.scenario, choice.settings)}{policy}"
            yield ruled_out(study.scenario, failure, point)
    if study.recommended and not study.criteria.guards:
        yield "The guards are off, so this point may save on whatever the targets do not name."


def _tally(study: SweepStudy) -> Iterator[str]:
    verdicts = [row.outcome.verdict for row in study.rows]
    if not any(verdicts):
        yield "The scenario has no targets, so nothing is judged."
        return
    counts = {"met": "met in", "unclear": "unclear in", "missed": "missed in"}
    parts = (f"{words} {verdicts.count(verdict):,}" for verdict, words in counts.items() if verdict in verdicts)
    yield f"Of {counted(len(verdicts), 'combination')} of point and policy, the targets are {listed(parts)}."
    if study.recommended:
        yield "The cheapest of many points may pass only by chance. Before you use it, let crowdsim plan confirm it."
