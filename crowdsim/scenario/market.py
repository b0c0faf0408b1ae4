"""The keys of a market file: what a classifier must achieve, and who sells labels for it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, PrivateAttr, WithJsonSchema

from crowdsim.errors import BadValue, InputError, Problem, shown
from crowdsim.scenario.loading import Overrides, Source, locate, read_document
from crowdsim.scenario.model import FORMAT, Format
from crowdsim.scenario.text.document import Conflict, Document, KeyPath
from crowdsim.scenario.validation import validate
from crowdsim.scenario.values import units
from crowdsim.scenario.values.distributions import Fixed, Triangular, Uniform
from crowdsim.scenario.values.fields import (
    Amount,
    Count,
    InnerShare,
    PositiveCount,
    Section,
    Share,
    Text,
    Whole,
    as_list,
    must,
    one_of,
    or_text,
)
from crowdsim.scenario.values.quantities import FORMS, Quantity

BOUNDS = ("chernoff", "angluin_laird", "unweighted")
MECHANISMS = ("posted", "noar", "auction", "vcg")
RULES = ("thresholds", "intervals", "stumps")

_PRIOR = Quantity(
    "a supplier's noise",
    units.parse_share,
    float,
    unfit=tuple(kind for kind in FORMS if kind not in ("fixed", "uniform", "triangular")),
)


def _parse_flag(value: object) -> bool:
    word = units.typed(str(value))
    if word not in ("true", "yes", "false", "no"):
        raise BadValue(f"Expected true or false, but found {shown(value)}.", "Write one of the two.")
    return word in ("true", "yes")


Prior = Annotated[
    Fixed | Uniform | Triangular,
    PlainValidator(lambda value: _PRIOR.read(value)),
    PlainSerializer(_PRIOR.dump),
    WithJsonSchema(_PRIOR.schema()),
]
Flag = Annotated[bool, PlainValidator(_parse_flag), PlainSerializer(bool), WithJsonSchema({"type": "boolean"})]
Coefficient = Annotated[
    float, PlainValidator(units.parse_number), PlainSerializer(float), WithJsonSchema({"type": "number"})
]
Curve = Annotated[
    tuple[Coefficient, Coefficient],
    must(
        lambda pair: min(pair) > 0,
        "The cost must start above 0 and fall as noise rises, which {} does not.",
        "Write two numbers above 0: the cost of a flawless label, and how fast it falls.",
    ),
]


class Goal(Section):
    """With probability 1 - `risk`, learn a rule that is wrong on at most `error` of the items."""

    error: InnerShare = 0.1
    """The share of items that the learnt rule may get wrong."""
    risk: InnerShare = 0.05
    """The chance of missing that."""
    candidates: Annotated[Count, must(lambda n: n > 1, "{} leaves no choice of rule.", "Write 2 or more.")] | None = (
        None
    )
    """How many rules the true one is among. Leave it out if there is a `table`."""
    table: Text | None = None
    """A CSV or Excel file of items, found from the market file's folder."""
    truth: Text | None = None
    """The table's column of right answers."""
    positive: Text | None = None
    """The right answer that means yes, if that is not plain. All others then mean no."""
    rules: Annotated[str, one_of(*RULES), WithJsonSchema({"enum": list(RULES)})] | None = None
    """The kind of rule to learn."""
    columns: Annotated[tuple[Text, ...], BeforeValidator(as_list), or_text({"type": "string"})] | None = None
    """The table's columns that a rule may use. By default, all that hold numbers, but for an id."""


class Cost(Section):
    """What a label costs any supplier to make, by its noise."""

    linear: Curve | None = None
    """[a, b] is a - b * noise."""
    exponential: Curve | None = None
    """[a, b] is a * exp(-b * noise)."""


class Supplier(Section):
    """Someone who sells labels."""

    noise: Share | None = None
    """The share of its labels that are wrong. In an auction, this is its bid."""
    price: Amount | None = None
    """For one label. In an auction it is the bid only if `noise` is left out."""
    capacity: Count | None = None
    """The most labels that it can deliver. By default there is no limit."""
    prior: Prior | None = None
    """In an auction, what you believed of its noise before it bid."""
    in_house: Flag = False
    """Under `vcg`, a source of your own: it does not bid, and is paid its price."""


class Market(Section):
    """A training set to buy: the goal, the suppliers and how to choose among them."""

    format: Format = FORMAT
    name: Text = "market"
    description: Text | None = None
    goal: Goal
    bound: Annotated[str, one_of(*BOUNDS), WithJsonSchema({"enum": list(BOUNDS)})] = "chernoff"
    """The proof that says how many labels are enough."""
    mechanism: Annotated[str, one_of(*MECHANISMS), WithJsonSchema({"enum": list(MECHANISMS)})] = "posted"
    """How suppliers are chosen and paid."""
    cost: Cost | None = None
    """For an auction only."""
    suppliers: Annotated[dict[str, Supplier], must(bool, "There are no suppliers.", "Describe at least one.")]
    """Ties go to the first listed."""
    replications: PositiveCount = 1000
    """How many times the purchase is simulated."""
    seed: Whole = 0

    _document: Document = PrivateAttr(default_factory=lambda: Document(None, {}))

    @property
    def file(self) -> str | None:
        return self._document.file

    @property
    def takes_bids(self) -> bool:
        return self.mechanism in ("auction", "vcg")

    def table_path(self) -> Path:
        """A path in the file starts from the file's folder; one given as an override, from the current folder."""
        typed = (self.goal.table or "").strip().replace("\\", "/")
        path = Path(os.path.expanduser(typed))  # noqa: PTH111 - unlike Path.expanduser, it never raises
        overridden = {("goal",), ("goal", "table")} & set(self._document.overridden)
        return path if overridden or self.file is None else locate(self.file).parent / path

    def problem(self, path: KeyPath, cause: str, remedy: str) -> Problem:
        """A problem that only the market's mathematics can find, placed at its line."""
        return self._document.problem(path, cause, remedy)

    def resolved(self) -> dict[str, Any]:
        """Every key with its default filled in, in a form that loads again."""
        return self.model_dump(mode="json", exclude_none=True)


def load_market(source: Source, overrides: Overrides = None) -> Market:
    """Read a market from a file, the name of a shipped one, or a dict of its keys."""
    document = read_document(source, overrides)
    if "predictors" in document.values and "suppliers" not in document.values:
        raise InputError(document.problem((), "This is a scenario, not a market file.", "Use it with: crowdsim run"))
    if document.file and document.values.get("name") is None:
        document.values["name"] = Path(document.file).stem
    market = validate(document, Market, _conflicts)
    market._document = document
    return market


def _conflicts(market: Market) -> Iterator[Conflict]:
    yield from _in_goal(market.goal)
    if market.cost and (market.cost.linear is None) == (market.cost.exponential is None):
        yield Conflict(("cost",), "The cost needs exactly one form.", "Give either `linear` or `exponential`.")
    if market.mechanism == "auction" and market.cost is None:
        cause = "An auction needs the `cost` of making a label at each noise."
        yield Conflict(("mechanism",), cause, "Add, say, cost: {linear: [1, 4]}, which is 1 - 4 * noise.")
    for name, supplier in market.suppliers.items():
        check = _in_bid if market.mechanism == "auction" else _in_offer
        yield from check(("suppliers", name), supplier)


def _in_goal(goal: Goal) -> Iterator[Conflict]:
    if (goal.candidates is None) == (goal.table is None):
        cause = "The rules to choose among are either counted, or made from a table."
        yield Conflict(("goal",), cause, "Give either `candidates` or `table`.")
    elif goal.table is None:
        for key in ("truth", "positive", "columns"):
            if getattr(goal, key) is not None:
                yield Conflict(("goal", key), f"`{key}` speaks of a table.", "Remove it, or give a `table`.")
    else:
        if not goal.truth:
            yield Conflict(("goal",), "A `table` needs a column of right answers.", "Name it with `truth`.")
        if goal.rules is None:
            yield Conflict(("goal",), "A `table` needs a kind of rule.", f"Set `rules` to one of: {', '.join(RULES)}.")


def _in_offer(path: KeyPath, supplier: Supplier) -> Iterator[Conflict]:
    if supplier.noise is None:
        yield Conflict(path, "This supplier's noise is not given.", "Add `noise`, its measured share of wrong labels.")
    if supplier.price is None:
        remedy = "Add `price`, what it asks for one label" + (", or set mechanism: auction." if supplier.prior else ".")
        yield Conflict(path, "This supplier's price is not given.", remedy)


def _in_bid(path: KeyPath, supplier: Supplier) -> Iterator[Conflict]:
    if supplier.noise is None and supplier.price is None:
        yield Conflict(path, "This supplier makes no bid.", "Add the `noise` that it claims, or else its `price`.")
    if supplier.prior is None:
        cause = "An auction needs the range that you believe this supplier's noise lies in."
        yield Conflict(path, cause, "Add a `prior`, such as {uniform: [10%, 20%]}.")
    if supplier.in_house:
        cause = "An auction has no `in_house` suppliers."
        yield Conflict((*path, "in_house"), cause, "Remove it, and give the known noise as the `prior`.")
