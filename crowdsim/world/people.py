"""How good each person is, and how good the dispatcher believes them to be."""

from collections.abc import Sequence

import numpy as np

from crowdsim.scenario.keys.people import Rates
from crowdsim.scenario.model import Gold, Group
from crowdsim.scenario.values.distributions import Distribution, Fixed
from crowdsim.world.streams import Sampler, Stream

RATE_MARGIN = 1e-9  # rates stay this far from 0 and 1, so that no label is infinite evidence
_RATES = ("sensitivity", "specificity")
PERSON = np.dtype(
    [
        ("sensitivity", "f8"),
        ("specificity", "f8"),
        ("believed_sensitivity", "f8"),
        ("believed_specificity", "f8"),
        ("sensitivity_probit", "f8"),  # filled in only where errors are correlated
        ("specificity_probit", "f8"),
        ("shared_errors", "f8"),  # the share of the tasks' correlation that applies to this person
        ("team", "i4"),  # a place in Scenario.teams
        ("confusion", "i2"),  # with named answers: a place in stated_confusions, or -1
        ("knows_confusion", "?"),  # whether the dispatcher is told it
        ("passed", "?"),  # the gold test, if there is one
    ],
    align=True,
)


class Recruits:
    """The successive people of one team. As `strangers`, all have the group's mean rates and have sat no test."""

    def __init__(self, team: int, group: Group, correlated: bool, stream: Stream, strangers: bool = False) -> None:
        def sampler(law: Distribution, own: Stream) -> Sampler:
            return Sampler(Fixed(law.mean) if strangers else law, own)

        self.team, self.group, self.correlated = team, group, correlated
        self.gold = None if strangers else group.gold
        self.rates = [sampler(law, stream / key) for key, law in group.laws.items()]
        if not self.rates:  # nothing is ever wrong in work without accuracy
            self.rates = [Sampler(Fixed(1.0), stream)]
        self.by_class = {
            name: {key: sampler(law, stream / "takes" / name / key) for key, law in skill.laws.items()}
            for name, skill in (group.takes or {}).items()
        }
        self.tests = [stream / "gold" / number for number in range(len(self.rates)) if self.gold]

    def draw(self, count: int) -> np.ndarray:
        people = np.zeros(count, PERSON)
        if not count:
            return people
        people["team"], people["passed"], people["confusion"] = self.team, True, -1
        people["shared_errors"] = 1 if self.group.shared_errors is None else self.group.shared_errors
        # One rate for a group that gives `accuracy`, and two otherwise.
        rates = believed = [_within_bounds(sampler.draw(count)) for sampler in self.rates]
        if self.gold:
            believed, people["passed"] = self._sit_test(self.gold, rates)
        elif self.group.assumed_accuracy is not None:
            believed = [_within_bounds(np.full(count, self.group.assumed_accuracy))]
        people["sensitivity"], people["specificity"] = rates[0], rates[-1]
        people["believed_sensitivity"], people["believed_specificity"] = believed[0], believed[-1]
        self._add_probits(people)
        return people

    def draw_profiles(self, count: int, classes: list[str], confusions: Sequence[Rates] = ()) -> np.ndarray:
        """Return a row for each person: how they usually do, and then how they do on each of these classes."""
        usual = self.draw(count)
        profiles = usual[:, None]
        if classes:
            profiles = np.stack([usual, *(self._on_class(usual, name) for name in classes)], axis=1)
        for profile, skill in enumerate([None, *map(self.group.skill, classes)] if confusions else ()):
            rates = skill if skill and skill.has_rates else self.group
            if rates.confusion:
                assumed = [keys.assumed_accuracy for keys in (skill, self.group) if keys]
                profiles["confusion"][:, profile] = next(n for n, one in enumerate(confusions) if one is rates)
                profiles["knows_confusion"][:, profile] = not self.group.gold and set(assumed) == {None}
        return profiles

    def _on_class(self, usual: np.ndarray, task_class: str) -> np.ndarray:
        """A test or an assumption about the group holds for every class, unless the class has an assumption."""
        people, skill = usual.copy(), self.group.skill(task_class)
        for key, sampler in self.by_class.get(task_class, {}).items():
            drawn = _within_bounds(sampler.draw(len(people)))
            for rate in _RATES if key == "accuracy" else (key,):
                people[rate] = drawn
        for rate in _RATES:
            if skill and skill.assumed_accuracy is not None:
                people[f"believed_{rate}"] = _within_bounds(np.full(len(people), skill.assumed_accuracy))
            elif not self.gold and self.group.assumed_accuracy is None:
                people[f"believed_{rate}"] = people[rate]
        self._add_probits(people)
        return people

    def _add_probits(self, people: np.ndarray) -> None:
        if self.correlated:
            from scipy.special import ndtri  # slow to import, and seldom needed

            for rate in _RATES:
                people[f"{rate}_probit"] = ndtri(people[rate])

    def _sit_test(self, gold: Gold, rates: list[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
        """Manino et al. (2019), Eq 4. With two rates the trials alternate, starting with a positive one."""
        a, b = gold.prior
        trials = [gold.trials] if len(rates) == 1 else [(gold.trials + 1) // 2, gold.trials // 2]
        right = [test.generator.binomial(n, rate) for test, n, rate in zip(self.tests, trials, rates, strict=True)]
        believed = [_within_bounds((score + a) / (n + a + b)) for score, n in zip(right, trials, strict=True)]
        return believed, np.sum(right, axis=0) >= ((gold.pass_mark or 0) - 1e-12) * gold.trials


def _within_bounds(rates: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(rates, RATE_MARGIN, out=rates), 1 - RATE_MARGIN, out=rates)
