"""What a comparison comes to, for any front end."""

from crowdsim.report.common.answer import Answer, Topic
from crowdsim.report.common.grid import Grid
from crowdsim.report.common.runs.results import results_grid
from crowdsim.report.compare import words
from crowdsim.studies.compare import Comparison


def compare_answer(comparison: Comparison) -> Answer:
    """Say what each proposal changes, and how each scenario stands against its own targets."""
    details: list[Grid | Topic] = [results_grid(study, stem) for stem, study in comparison.studies.items()]
    sentences = [f"{stem}: {one}" for stem, study in comparison.studies.items() for one in study.too_few_posts]
    for stem in comparison.proposals:
        # With one proposal, its gist is the headline.
        gist = f"{words.gist(comparison, stem)} " if len(comparison.proposals) > 1 else ""
        sentences += filter(None, [(gist + words.footing(comparison, stem)).strip()])
        edits = words.edits_table(comparison, stem)
        edited = [f"{key}: from {old} to {new}" for key, old, new in edits.rows]
        title = words.pair_title(comparison, stem, comparison.featured_pair(stem))
        details += [Topic(edits.caption, edited or [edits.note]), Topic(title, words.changes(comparison, stem))]
    return Answer(words.headline(comparison), sentences=sentences + words.doubts(comparison), details=details)
