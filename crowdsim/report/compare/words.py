"""A comparison in sentences and tables, for its page and for the terminal."""

from crowdsim.analysis.measures import MEASURES
from crowdsim.report.common.changes import Change, change, told
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import NOUNS, policy_title
from crowdsim.report.common.results import measured, row_name, runs_note, telling
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import UNDEFINED, capital, listed
from crowdsim.report.run.words import standing
from crowdsim.scenario.writing import as_yaml
from crowdsim.studies.compare import Comparison, Pair

_CLASS_MEASURES = ("on_time", "turnaround_mean", "turnaround_p90", "error", "missed", "false_alarms", "labels_per_task")


def pair_title(comparison: Comparison, stem: str, pair: Pair) -> str:
    if pair.policy == pair.baseline_policy:
        return f"{stem} against {comparison.today}, both under {policy_title(pair.policy)}"
    todays = f"{comparison.today} under {policy_title(pair.baseline_policy)}"
    return f"{stem} under {policy_title(pair.policy)}, against {todays}"


def main_measures(comparison: Comparison, pairs: list[Pair]) -> list[str]:
    """Those that a planner asks about first, where these pairs have them."""
    scenario = comparison.scenario
    time = "makespan" if scenario.is_batch else "turnaround_mean"
    wanted = ("missed", "false_alarms", "on_time", "started_on_time", time, "unfinished", "cost")
    return telling(wanted, scenario, [sample for pair in pairs for sample in (pair.sample, pair.baseline)])


def _told(comparison: Comparison, pair: Pair, measures: list[str]) -> list[Change]:
    found = (told(comparison.scenario, pair.sample, pair.baseline, one) for one in measures if one not in pair.unlike)
    return [one for one in found if one.value]


def changes(comparison: Comparison, stem: str) -> list[str]:
    """A sentence for each main measure, then for each class, whose loss the whole may hide."""
    pair = comparison.featured_pair(stem)
    measures = ["error", *main_measures(comparison, [pair]), "labels"]
    sentences = [capital(one.sentence) + "." for one in _told(comparison, pair, measures)]
    for name, own in _class_pairs(comparison, stem, pair.policy).items():
        found = _told(comparison, own, ["missed", "on_time", "turnaround_mean"])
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
    if not any(one.is_clear for one in _told(comparison, pair, ["missed", "false_alarms"])):
        measures.insert(0, "error")  # their sum may be clear where neither is
    clear = [one.brief for one in _told(comparison, pair, measures) if one.is_clear]
    if clear and not any(one.is_clear for one in _told(comparison, pair, [m for m in measures if m != "cost"])):
        return f"Against {today}, {stem} gives {clear[0]}, and no clear change in mistakes or time."
    return f"Against {today}, {stem} gives {listed(clear) or 'no clear change in mistakes, time or pay'}."


def footing(comparison: Comparison, stem: str) -> str:
    """Which policies the gist compares, and how each side stands against its own targets."""
    pair = comparison.featured_pair(stem)
    against = "in both" if pair.policy == pair.baseline_policy else f"against {policy_title(pair.baseline_policy)}"
    policies = f"That is with {policy_title(pair.policy)} {against}."
    sides = {comparison.today: pair.baseline_policy, stem: pair.policy}
    judgements = {name: comparison.studies[name].judgements[policy] for name, policy in sides.items()}
    if all(comparison.studies[name].verdicts[policy] == "met" for name, policy in sides.items()):
        return f"{policies} Both meet every target."
    standings = [
        f"{name} {standing(comparison.studies[name].scenario, own)}" for name, own in judgements.items() if own
    ]
    return f"{policies} As for targets, {'; '.join(standings)}." if standings else policies


def overview_grid(comparison: Comparison) -> Grid:
    """A row for each file and policy."""
    scenario, studies = comparison.scenario, comparison.studies
    samples = [sample for study in studies.values() for sample in study.samples.values()]
    time = "makespan" if scenario.is_batch else "turnaround_p90"
    measures = telling(("error", "missed", "on_time", time, "cost"), scenario, samples)
    judged = any(own for study in studies.values() for own in study.judgements.values())
    rows = [
        [Cell(stem, policy_title(policy))]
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
    head = ["Key", comparison.today, stem]
    return Table(f"What differs in {stem}", head, rows, "" if rows else "Nothing that affects a result.", words=3)


def measures_grid(comparison: Comparison, stem: str, pair: Pair) -> Grid:
    """Every measure before and after, then how many tasks reach each group that both files have."""
    rows = _rows(comparison, pair, MEASURES)
    old, new = pair.baseline.groups, pair.sample.groups
    for name in (name for name in old if name in new and len(old | new) > 1):
        group = Pair(pair.policy, new[name], pair.baseline_policy, old[name], ())
        for _, *cells in _rows(comparison, group, ("reached",)):
            rows.append([Cell(f"{capital(NOUNS[comparison.scenario.domain].tasks)} that reach {name}"), *cells])
    return Grid(pair_title(comparison, stem, pair), _head(comparison, stem), rows)


def class_grids(comparison: Comparison, stem: str, policy: str) -> list[Grid]:
    head, pairs = _head(comparison, stem), _class_pairs(comparison, stem, policy)
    return [Grid(f"Class: {name}", head, _rows(comparison, pair, _CLASS_MEASURES)) for name, pair in pairs.items()]


def _head(comparison: Comparison, stem: str) -> list[Cell]:
    return list(map(Cell, ("Measure", comparison.today, stem, "Change")))


def _rows(comparison: Comparison, pair: Pair, measures: tuple[str, ...]) -> list[list[Cell]]:
    scenario, sides = comparison.scenario, (pair.baseline, pair.sample)
    unlike = Cell(UNDEFINED, "the time limits differ")
    return [
        [
            Cell(row_name(scenario, measure)),
            *(measured(scenario, sample, measure) for sample in sides),
            unlike if measure in pair.unlike else change(scenario, pair.sample, pair.baseline, measure).cell,
        ]
        for measure in telling(measures, scenario, sides)
    ]
