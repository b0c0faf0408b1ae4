"""`schema`: the keys of a file, for an editor."""

from typing import Any

from pydantic import BaseModel

from crowdsim.errors import InputError, Problem, shown, suggest
from crowdsim.scenario.market import Market
from crowdsim.scenario.model import Scenario

_KINDS: dict[str, type[BaseModel]] = {"scenario": Scenario, "market": Market}


def schema(kind: str = "scenario") -> dict[str, Any]:
    """The JSON Schema of a `scenario` or a `market` file."""
    model = _KINDS.get(kind.strip().lower())
    if model is None:
        raise InputError(Problem(f"{shown(kind)} is not a kind of file.", suggest(kind, _KINDS)))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | model.model_json_schema()
