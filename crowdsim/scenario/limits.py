"""How large an input may be. docs/scenarios.md states these figures."""

FILE_BYTES = 1_000_000
NODES = 100_000
CHARACTERS_PER_NODE = 100  # a longer text counts as several, or aliases could multiply it
NESTING = 20
MIXTURE_DEPTH = 5
CLASSES = 1_000
ANSWERS = 20
SITES = 2_000
STREET_POINTS = 60_000  # saved with a result, they must fit in FILE_BYTES
STREET_FILE_BYTES = 100_000_000
STEPS = 30  # of one protocol: a task has a bit for each
CAVEATS = 20
SHIFT_CHOICES = 200  # for one group: its starts times its lengths
EXTRAS = 50
TIMES_THE_RATE = 10
DAYS_RUNNING = 21
REST_DAYS = 5
ROSTER_LINES = 2_000
ROSTER_STEPS = 100_000
LIVE_TASKS = 2_000_000
LIVE_WORKERS = 1_000_000
LIVE_ID_CHARACTERS = 2_000

# `--no-limits` lifts the rest. All but the last two are per replication.
TASKS = 2_000_000
SHIFTS = 2_000  # of all groups; a group without shifts counts as one
RECURRING_PEOPLE = 1_000_000
LABELS = 10_000_000
VISITS = 10_000_000
REPLICATIONS = 10_000
SWEEP_POINTS = 10_000
