import sys


def command() -> None:
    """Print the JSON Schema of a scenario file, for an editor."""
    from crowdsim.api.formats import json_text
    from crowdsim.api.schema import schema

    sys.stdout.write(json_text(schema()))
