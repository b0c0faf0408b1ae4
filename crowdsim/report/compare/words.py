"""A comparison in sentences and tables, for its page and for the terminal."""

from collections.abc import Iterator

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.measuring.decisions import by_answer
from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.analysis.targets import targets_of
from crowdsim.analysis.warnings import overload_cause
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.runs.changes import Change, change, told
from crowdsim.report.common.runs.results import SUMS, main_time, measured, reads_in_steps, row_name, runs_note, telling
from crowdsim.report.common.runs.standing import standing, why_unclear
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import UNDEFINED, capital, listed, money_in, rounded
from crowdsim.scenario.text.writing import as_yaml
from crowdsim.studies.compare import Comparison, Pair
from crowdsim.week import WEEKS_A_YEAR

_LONGEST_OF_A_MAP = 60  # letters
_CLASS_MEASURES = (
    *("on_time", "turnaround_mean", "turnaround_p90", "abandoned", "backlog_cleared"),
    *("error", "missed", "false_alarms", "labels_per_task"),
)


def pair_title(comparison: Comparison, stem: str, pair: Pair) -> str:
    if not comparison.names_policies:
        return f"{stem} against {comparison.today}"
    if pair.policy == pair.baseline_policy:
        return f"{stem} against {comparison.today}, both under {policy_title(pair.policy)}"
    todays = f"{comparison.today} under {policy_title(pair.baseline_policy)}"
    return f"{stem} under {policy_title(pair.policy)}, against {todays}"


def _is_triage(comparison: Comparison) -> bool:
    return any(reads_in_steps(study.scenario) for study in comparison.studies.values())


def main_measures(comparison: Comparison, pairs: list[Pair]) -> list[str]:
    """Those that a planner asks about first, where these pairs have them."""
    scenario = comparison.scenario
    time = main_time(scenario, "turnaround_mean")
    wanted = ["work_hours"] if _is_triage(comparison) else []
    wanted += ["missed", "false_alarms", "on_time", "started_on_time", "found", "abandoned", time]
    wanted += ["between_visits_max", "rounds_skipped", "backlog_cleared", "unfinished", "cost", "total_cost"]
    return telling(wanted, scenario, [sample for pair in pairs for sample in (pair.sample, pair.baseline)])


def _told(comparison: Comparison, pair: Pair, measures: list[str]) -> list[Change]:
    measures = by_answer(comparison.scenario, measures)
    found = (told(comparison.scenario, pair.sample, pair.baseline, one) for one in measures if one not in pair.unlike)
    return [one for one in found if one.value]


def changes(comparison: Comparison, stem: str) -> list[str]:
    """A sentence for each main measure, then for each class, whose loss the whole may hide."""
    pair = comparison.featured_pair(stem)
    main = main_measures(comparison, [pair])
    measures = [*main, "labels"] if _is_triage(comparison) else ["error", *main, "labels"]
    sentences = [capital(one.sentence) + "." for one in _told(comparison, pair, measures)]
    for name, own in _class_pairs(comparison, stem, pair.policy).items():
        found = _told(comparison, own, ["missed", "on_time", "started_on_time", "turnaround_mean"])
        sentences.append(f"Class {name}: {'; '.join(one.sentence for one in found) or 'nothing to compare'}.")
    return sentences


def _class_pairs(comparison: Comparison, stem: str, policy: str) -> dict[str, Pair]:
    """For the classes that both files have."""
    own = comparison.studies[stem].scenario.tasks.classes or {}
    return {
        name: comparison.pair(stem, policy, name) for name in comparison.scenario.tasks.classes or () if name in own
    }


def headline(comparison: Comparison) -> str:
    today, proposals = comparison.today, comparison.proposals
    if len(proposals) == 1:
        return gist(comparison, proposals[0])
    verdicts = {stem: study.verdicts[study.featured] for stem, study in comparison.studies.items()}
    if not all(verdicts.values()):
        return f"{len(proposals)} proposals against {today}."
    choice = " under some policy" if any(len(study.samples) > 1 for study in comparison.studies.values()) else ""
    good = [stem for stem, verdict in verdicts.items() if verdict == "met"]
    if len(good) == len(verdicts):
        return f"All {len(proposals)} proposals meet every target{choice}, and so does {today}."
    one, many = ("is shown to meet", "are shown to meet") if "unclear" in verdicts.values() else ("meets", "meet")
    if good:
        return f"Only {listed(good)} {many if len(good) > 1 else one} every target{choice}."
    return f"Neither {today} nor any proposal {one} every target."


def gist(comparison: Comparison, stem: str) -> str:
    """Only the changes that are clear, the bad ones with the good."""
    pair, today = comparison.featured_pair(stem), comparison.today
    if not comparison.edits(stem):
        return f"{stem} is the same service as {today}, so nothing changes."
    if len(pair.sample) == 1:
        return f"One run cannot tell {stem} from {today}: any change may be chance."
    measures = main_measures(comparison, [pair])
    is_split_clear = any(one.is_clear for one in _told(comparison, pair, ["missed", "false_alarms"]))
    if comparison.scenario.answers or not is_split_clear:
        measures.insert(0, "error")  # the sum may be clear where some of its parts are not
    if pair.sample.overloaded:
        return f"{stem} is overloaded: {overload_cause(comparison.studies[stem].scenario, pair.sample)}."
    if "work_hours" in measures:
        return _hours_and_misses(comparison, stem, pair)
    clear = [one.brief for one in _told(comparison, pair, measures) if one.is_clear]
    quality = ["mistakes", "time"] if any(one.startswith("missed") for one in measures) else ["time"]
    if clear and not any(one.is_clear for one in _told(comparison, pair, [m for m in measures if m not in SUMS])):
        return f"Against {today}, {stem} gives {listed(clear)}, and no clear change in {listed(quality, 'or')}."
    return f"Against {today}, {stem} gives {listed(clear) or 'no clear change in ' + listed([*quality, 'pay'], 'or')}."


def _hours_and_misses(comparison: Comparison, stem: str, pair: Pair) -> str:
    """The misses are given with their interval even if no change is clear, since that is what the hours may cost."""
    hours, *misses = _told(comparison, pair, ["work_hours", "error" if comparison.scenario.answers else "missed"])
    saving = f"makes no clear change in {hours.subject}"
    if hours.value and hours.is_clear:
        before = pair.baseline.mean("work_hours")
        part = f" ({abs(pair.sample.mean('work_hours') / before - 1):.0%})" if before else ""
        size = f"{hours.unit(abs(hours.value.mean))} {{}}hours of work {hours.per}{part}"
        saving = f"saves {size.format('')}" if hours.value.mean < 0 else f"needs {size.format('more ')}"
    gist = f"Against {comparison.today}, {stem} {', with '.join([saving, *(one.sentence for one in misses)])}."
    return " ".join([gist, *(f"It also brings {one.brief}." for one in _more_false_alarms(comparison, pair))])


def _clear_rises(comparison: Comparison, pair: Pair, measures: list[str]) -> list[Change]:
    return [one for one in _told(comparison, pair, measures) if one.is_clear and one.value and one.value.mean > 0]


def _more_false_alarms(comparison: Comparison, pair: Pair) -> list[Change]:
    """These are a price of the hours too, so they belong in the headline. Named answers would bring too many."""
    return [] if comparison.scenario.answers else _clear_rises(comparison, pair, ["false_alarms"])


def _beside_hours_and_misses(comparison: Comparison, pair: Pair) -> Iterator[str]:
    in_headline = ["work_hours", "missed", *(["false_alarms"] if _more_false_alarms(comparison, pair) else [])]
    others = [one for one in main_measures(comparison, [pair]) if one not in in_headline]
    if clear := [one.brief for one in _told(comparison, pair, others) if one.is_clear]:
        yield f"It gives {listed(clear)}."
    work, paid = (pair.sample.difference(pair.baseline, one) for one in ("work_hours", "paid_hours"))
    if work and paid and work.excludes_zero and work.mean < 0 and paid.mean > work.mean / 4:
        yield "The people are paid for about as many hours or more, so the time saved is not yet money saved."


def footing(comparison: Comparison, stem: str) -> str:
    """Which policies the gist compares, and how each side stands against its own targets."""
    pair = comparison.featured_pair(stem)
    against = "in both" if pair.policy == pair.baseline_policy else f"against {policy_title(pair.baseline_policy)}"
    sentences = [f"That is with {policy_title(pair.policy)} {against}."] if comparison.names_policies else []
    if _is_triage(comparison) and not pair.sample.overloaded:
        sentences += _beside_hours_and_misses(comparison, pair)
    pay = amount_change(comparison.scenario, pair.sample, pair.baseline, "cost")
    if pay and pay.excludes_zero and not comparison.scenario.is_batch:
        a_year = money_in(comparison.scenario.currency)(rounded(abs(pay.mean) * WEEKS_A_YEAR))
        sentences.append(f"Over a year, it costs about {a_year} {'more' if pay.mean > 0 else 'less'}.")
    sides = {comparison.today: pair.baseline_policy, stem: pair.policy}
    if all(comparison.studies[name].verdicts[policy] == "met" for name, policy in sides.items()):
        return " ".join([*sentences, "Both meet every target.", *_on_unlimited_mistakes(comparison, stem)])
    standings = [f"{name} {found}" for name, policy in sides.items() if (found := _standing(comparison, name, policy))]
    return " ".join([*sentences, f"As for targets, {'; '.join(standings)}."] if standings else sentences)


def _on_unlimited_mistakes(comparison: Comparison, stem: str) -> Iterator[str]:
    """Keep "meets every target" from being taken to excuse more mistakes."""
    pair, scenario = comparison.featured_pair(stem), comparison.studies[stem].scenario
    mistakes = ["error", "missed", "false_alarms"]
    is_limited = any(target.measure in (*mistakes, "found") for target in targets_of(scenario))
    if not is_limited and _clear_rises(comparison, pair, mistakes):
        yield "No target limits mistakes, though, so you must judge whether the extra ones are acceptable."


def _standing(comparison: Comparison, stem: str, policy: str) -> str | None:
    study = comparison.studies[stem]
    if study.samples[policy].overloaded:
        return "is overloaded, so it can meet none for long"
    return standing(study.scenario, study.judgements[policy]) if study.judgements[policy] else None


def doubts(comparison: Comparison) -> list[str]:
    """Explain each file's unclear verdicts, under the policy that is shown for it, and offer more runs."""
    shown = {comparison.today: comparison.featured_pair(comparison.proposals[0]).baseline_policy}
    shown |= {stem: comparison.studies[stem].featured for stem in comparison.proposals}
    unclear = {
        stem: comparison.studies[stem] for stem in shown if comparison.studies[stem].verdicts[shown[stem]] == "unclear"
    }
    paragraphs = [
        f"In {stem}: {' '.join(why_unclear(study.scenario, study.judgements[shown[stem]]))}"
        for stem, study in unclear.items()
    ]
    runs = comparison.scenario.replications
    pairs = [comparison.featured_pair(stem) for stem in comparison.proposals if comparison.edits(stem)]
    found = [_told(comparison, pair, main_measures(comparison, [pair])) for pair in pairs]
    if runs > 1 and not paragraphs and any(not any(one.is_clear for one in own) for own in found):
        paragraphs.append(
            f"No clear change does not mean no change: {runs:,} runs cannot tell a small one from chance. "
            f"Four times as many halve each interval: add --replications {4 * runs}."
        )
    return paragraphs


def overview_grid(comparison: Comparison) -> Grid:
    """A row for each file and policy."""
    scenario, studies = comparison.scenario, comparison.studies
    samples = [sample for study in studies.values() for sample in study.samples.values()]
    quality = ("work_hours", "missed", "flagged", "detected") if _is_triage(comparison) else ("error", "missed")
    service = ("on_time", "started_on_time", "found", "rounds_skipped", "abandoned", main_time(scenario))
    measures = telling((*quality, *service, "cost"), scenario, samples)
    judged = any(own for study in studies.values() for own in study.judgements.values())
    rows = [
        [Cell(stem, policy_title(policy) if comparison.names_policies else "")]
        + [measured(scenario, sample, measure) for measure in measures]
        + ([_verdict_cell(study.verdicts[policy])] if judged else [])
        for stem, study in studies.items()
        for policy, sample in study.samples.items()
    ]
    head = ["Scenario", *(row_name(scenario, measure) for measure in measures), *(["Its targets"] if judged else [])]
    return Grid("Side by side", list(map(Cell, head)), rows, runs_note(scenario))


def _verdict_cell(verdict: str | None) -> Cell:
    return Cell("", verdict=verdict) if verdict else Cell("none set")


def edits_table(comparison: Comparison, stem: str) -> Table:
    def written(value: object) -> str:
        return "not set" if value is None else as_yaml(value, one_line=True)

    rows = [[edit.key, written(edit.before), written(edit.after)] for edit in comparison.edits(stem)]
    rows = [[key, *(_of_a_map(text) if key.split(".")[0] == "map" else text for text in both)] for key, *both in rows]
    head = ["Key", comparison.today, stem]
    return Table(f"What differs in {stem}", head, rows, "" if rows else "Nothing that affects a result.", words=3)


def _of_a_map(text: str) -> str:
    """Streets are kept in a code that nobody can read."""
    return text if len(text) <= _LONGEST_OF_A_MAP else "its own"


def measures_grid(comparison: Comparison, stem: str, pair: Pair) -> Grid:
    """Every measure before and after, then how many tasks reach each group that both files have."""
    rows = _rows(comparison, pair, MEASURES)
    old, new = pair.baseline.groups, pair.sample.groups
    for name in (name for name in old if name in new and len(old | new) > 1):
        group = Pair(pair.policy, new[name], pair.baseline_policy, old[name], ())
        for _, *cells in _rows(comparison, group, ("reached",)):
            rows.append([Cell(f"{capital(comparison.scenario.nouns.tasks)} that reach {name}"), *cells])
    return Grid(pair_title(comparison, stem, pair), _head(comparison, stem), rows)


def class_grids(comparison: Comparison, stem: str, policy: str) -> list[Grid]:
    head, pairs = _head(comparison, stem), _class_pairs(comparison, stem, policy)
    return [Grid(f"Class: {name}", head, _rows(comparison, pair, _CLASS_MEASURES)) for name, pair in pairs.items()]


def _head(comparison: Comparison, stem: str) -> list[Cell]:
    return list(map(Cell, ("Measure", comparison.today, stem, "Change")))


def _rows(comparison: Comparison, pair: Pair, measures: tuple[str, ...]) -> list[list[Cell]]:
    scenario, sides = comparison.scenario, (pair.baseline, pair.sample)
    unlike = Cell(UNDEFINED, "the files define it differently")
    return [
        [
            Cell(row_name(scenario, measure)),
            *(measured(scenario, sample, measure) for sample in sides),
            unlike if measure in pair.unlike else change(scenario, pair.sample, pair.baseline, measure).cell,
        ]
        for measure in telling(measures, scenario, sides)
    ]
