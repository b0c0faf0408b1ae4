import sys
from typing import Annotated

from typer import Argument


def command(kind: Annotated[str, Argument(metavar="[KIND]", help="scenario or market.")] = "scenario") -> None:
    """Print the JSON Schema of a scenario or market file, for an editor."""
    from crowdsim.api.formats import json_text
    from crowdsim.api.schema import schema

    sys.stdout.write(json_text(schema(kind)))
