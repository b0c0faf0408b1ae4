"""Following the advice in a message, as a user would."""

import re

_OPTION = re.compile(r'--([a-z-]+) (?:"([^"]+)"|(none|ground_truth|day-first)\b)')


def advised(message, without=""):
    """The first option that the message spells out with a value, as a keyword argument."""
    option, quoted, bare = _OPTION.search(str(message)).groups()
    return {option.removeprefix(without).replace("-", "_"): quoted or bare}
