"""Following the advice in a message, as a user would."""

import re

_OPTION = re.compile(r'--([a-z-]+) (?:"([^"]+)"|(none|ground_truth|day-first)\b)')


def advised(message, without=""):
    """The first options that the message spells out with their values, as keyword arguments."""
    run = re.search(rf"(?:{_OPTION.pattern} ?)+", str(message))[0]
    options = _OPTION.findall(run)
    return {option.removeprefix(without).replace("-", "_"): quoted or bare for option, quoted, bare in options}
