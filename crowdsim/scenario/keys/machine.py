"""The keys of a model that scores every task on arrival."""

import math
from statistics import NormalDist
from typing import Annotated

from crowdsim.scenario.values.fields import Amount, InnerShare, Section, Share, must

Correlation = Annotated[Share, must(lambda rho: rho < 1, "This cannot be 1.", "Write 0.99 at most.")]
_probit = NormalDist().inv_cdf


class MachineCost(Section):
    """What the machine costs."""

    per_label: Amount = 0.0
    """The price of scoring one task."""


class Machine(Section):
    """A model that scores every task on arrival, in no time. Give auc, or sensitivity and specificity."""

    auc: (
        Annotated[
            Share,
            must(lambda auc: 0.5 < auc < 1, "An AUC lies above 0.5 and below 1, not at {}.", "Write one such as 0.92."),
        ]
        | None
    ) = None
    """The chance that a positive task scores higher than a negative one."""
    sensitivity: InnerShare | None = None
    """With specificity, in place of auc: one point on the model's curve."""
    specificity: InnerShare | None = None
    """With sensitivity, in place of auc: one point on the model's curve."""
    spread: Annotated[
        Amount, must(lambda s: 0.1 <= s <= 10, "A spread lies from 0.1 to 10, not at {}.", "If in doubt, leave it out.")
    ] = 1.0
    """How many times as widely the scores of positive tasks vary as those of negative ones."""
    correlation: Correlation | None = None
    """How far its errors fall on the tasks that people find hard. By default it is that of the tasks."""
    flags: InnerShare | None = None
    """As a step, it votes yes on this top share of scores."""
    first_above: InnerShare | None = None
    """Tasks above this percentile of scores go to the front of their priority."""
    cost: MachineCost = MachineCost()

    @property
    def stated_threshold(self) -> float:
        """The score above which it votes yes at its stated point."""
        return _probit(self.specificity or 0.5)

    @property
    def separation(self) -> float:
        """The mean score of positive tasks in the binormal model, where that of negative ones is 0."""
        if self.auc is not None:
            return _probit(self.auc) * math.hypot(1, self.spread)
        return self.stated_threshold + self.spread * _probit(self.sensitivity or 0.5)
