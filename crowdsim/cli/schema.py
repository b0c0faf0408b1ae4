import json
from typing import Annotated

from typer import Argument


def command(kind: Annotated[str, Argument(metavar="[KIND]", help="scenario or market.")] = "scenario") -> None:
    """Print the JSON Schema of a scenario or market file, for an editor."""
    from crowdsim import schema

    print(json.dumps(schema(kind), indent=2))
