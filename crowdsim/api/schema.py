"""`schema`: the keys of a file, for an editor."""

from typing import Any

from crowdsim.scenario.model import Scenario


def schema() -> dict[str, Any]:
    """The JSON Schema of a scenario file."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Scenario.model_json_schema()
