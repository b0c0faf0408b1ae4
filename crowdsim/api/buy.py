"""`buy`: the labels to order for a training set, and from whom."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from crowdsim.api.inputs import compute_for
from crowdsim.api.result import Result
from crowdsim.api.saving.files import File
from crowdsim.api.saving.formats import csv_text
from crowdsim.market.purchase import Purchase, make_purchase
from crowdsim.market.summary import purchase_summary
from crowdsim.market.warnings import purchase_warnings
from crowdsim.scenario.loading import Overrides, Source
from crowdsim.scenario.market import load_market

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer


class BuyResult(Result):
    def __init__(self, purchase: Purchase) -> None:
        self._purchase = purchase

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each supplier: its noise and price, the labels to buy, the payment, and a label's weight."""
        import pandas as pd

        purchase = self._purchase
        columns = {
            "noise": purchase.offers.noise,
            "price": purchase.offers.price,
            "labels": purchase.order.labels,
            "payment": purchase.order.payments,
            "weight": purchase.weights,
        }
        return pd.DataFrame(columns, index=pd.Index(purchase.names, name="supplier"))

    @property
    def warnings(self) -> list[str]:
        return purchase_warnings(self._purchase)

    def _keys(self) -> dict[str, Any]:
        return purchase_summary(self._purchase)

    def _answer(self) -> "Answer":
        from crowdsim.report.market.answer import purchase_answer

        return purchase_answer(self._purchase)

    def _page(self) -> str:
        from crowdsim.report.market.page import purchase_page

        return purchase_page(self._purchase, self.warnings, self.command)

    def _more_files(self) -> Iterator[File]:
        yield "order.csv", csv_text(self.summary.reset_index())


def buy(market: Source, overrides: Overrides = None, *, limits: bool = True) -> BuyResult:
    """Choose and pay suppliers for a market: a file, the name of a shipped one, or a dict of its keys.

    `overrides` maps dotted keys to new values, as `--set` does. Raises InputError if no order can be placed.
    """
    return BuyResult(make_purchase(load_market(market, overrides), compute_for({"limits": limits})))
