"""The time from a change in the app to its figures, by the clock on the wall.

It asks a real server as a tab does, so only the browser's own drawing is left out.

python -m benchmarks.app
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import crowdsim
from crowdsim.engines.compiled import kernel

FILE = "medical.yaml"
CHANGES = [(shift, posts + step) for shift, posts in (("early", 4), ("late", 5), ("night", 4)) for step in (1, -1, -2)]


class Tab:
    def __init__(self, address: str) -> None:
        self.port, self.token = urlsplit(address).port, urlsplit(address).query

    def ask(self, path: str, body: str | None = None, version: str = "none") -> str:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("POST" if body else "GET", f"{path}?file={FILE}&{self.token}", body, {"x-version": version})
        return connection.getresponse().read().decode()

    def act(self, action: str, **arguments: object) -> None:
        self.ask("/act", json.dumps({"action": action, "file": FILE, "confirmed": True, "arguments": arguments}))

    def wait_for(self, state: str) -> float:
        """Follow the week's screen until its figures are in this state, and return the time then."""
        version = "none"
        while not re.search(f'data-figures="({state})"', page := self.ask("/week", version=version)):
            version = found[1] if (found := re.search(r'data-version="(\d+)"', page)) else version
        return time.perf_counter()

    def change(self, shift: str, posts: int) -> tuple[float, float]:
        """Make one change from today, and return the seconds to the first figures and to the settled ones."""
        self.act("discard")
        self.wait_for("settled")
        start = time.perf_counter()
        self.act("set_key", path=["predictors", "physicians", "shifts", shift, "staff"], value=str(posts))
        return self.wait_for("rough|settled") - start, self.wait_for("settled") - start


@contextmanager
def _started(is_first_start: bool = False) -> Iterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = [sys.executable, "-m", "crowdsim", "app", str(crowdsim.new("medical", Path(folder, FILE)))]
        cache = {"NUMBA_CACHE_DIR": str(Path(folder, "cache"))} if is_first_start else {}
        with subprocess.Popen(
            [*command, "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True, env=os.environ | cache
        ) as server:
            try:
                yield Tab(server.stdout.readline().strip())
            finally:
                server.terminate()


def _seconds_to_run() -> float:
    start = time.perf_counter()
    crowdsim.run("medical", engine="compiled", jobs=1, keep_records=False)
    return time.perf_counter() - start


def measure() -> dict[str, float]:
    kernel.load()
    with _started() as tab:
        first, settled = zip(*(tab.change(*change) for change in CHANGES), strict=True)
        plain = min(_seconds_to_run() for _ in range(2))
        tab.act("plan")
        beside_a_plan = median(tab.change(*change)[0] for change in CHANGES[:3])
    start = time.perf_counter()
    with _started(is_first_start=True) as tab:
        usable, answered = tab.wait_for(r"\w+") - start, tab.wait_for("rough|settled") - start
    return {
        f"seconds to the first figures, the median of {len(CHANGES)} changes to `medical` (at most 0.5)": median(first),
        "the slowest of those": max(first),
        "seconds to the settled figures, the median (at most 2)": median(settled),
        "the slowest of those, which takes the most runs": max(settled),
        "the median to the first figures, over the time of `run medical`": median(first) / plain,
        "the median to the settled figures, over the same": median(settled) / plain,
        "seconds to the first figures while a plan is sought": beside_a_plan,
        "seconds to the first screen of a first start (at most 10)": usable,
        "seconds to its first figures, while the engine compiles": answered,
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
