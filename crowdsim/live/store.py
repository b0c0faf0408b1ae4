"""A job's log of events in SQLite. Several processes may share it, since each catches up before it acts."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from crowdsim.errors import InputError, Problem

FORMAT = 1
APPLICATION_ID = 0x63726F77  # "crow", in the file's header
WAIT_FOR_LOCK = 30  # seconds


class Event(NamedTuple):
    kind: str
    time: int  # milliseconds
    ahead: int  # how far the job's clock was ahead of the computer's
    details: list[Any]


class Store:
    def __init__(self, path: str | Path | None, settings: dict[str, Any]) -> None:
        """Open the store, or make it for a job with these settings. With no path it lives in memory."""
        self.file = None if path is None else str(path)
        location = ":memory:" if path is None else Path(path).absolute()
        with self._explained():
            self.connection = sqlite3.connect(location, WAIT_FOR_LOCK, isolation_level=None, check_same_thread=False)
        try:
            with self.transaction():
                self.settings = self._open(settings)
            with self._explained():
                # A commit then survives the process at once, without waiting for the disk.
                self.connection.execute("PRAGMA journal_mode = WAL")
                self.connection.execute("PRAGMA synchronous = NORMAL")
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Nobody else writes meanwhile, and all of it is kept or none."""
        with self._explained():
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.connection.execute("COMMIT")
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")

    def events_after(self, count: int) -> Iterator[Event]:
        query = "SELECT kind, time, ahead, details FROM events WHERE number > ? ORDER BY number"
        with self._explained():
            for kind, time, ahead, details in self.connection.execute(query, (count,)):
                yield Event(kind, time, ahead, json.loads(details))

    def append(self, event: Event) -> None:
        row = event.kind, event.time, event.ahead, json.dumps(event.details)
        self.connection.execute("INSERT INTO events (kind, time, ahead, details) VALUES (?, ?, ?, ?)", row)

    def close(self) -> None:
        self.connection.close()

    def _open(self, settings: dict[str, Any]) -> dict[str, Any]:
        run = self.connection.execute
        (owner,), (version,) = run("PRAGMA application_id").fetchone(), run("PRAGMA user_version").fetchone()
        if not run("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            run(f"PRAGMA application_id = {APPLICATION_ID}")
            run(f"PRAGMA user_version = {FORMAT}")
            run("CREATE TABLE job (settings TEXT NOT NULL)")
            run(
                "CREATE TABLE events (number INTEGER PRIMARY KEY, kind TEXT, time INTEGER, ahead INTEGER, details TEXT)"
            )
            run("INSERT INTO job VALUES (?)", (json.dumps(settings),))
        elif owner != APPLICATION_ID:
            raise self._refusal("This is another program's database, and is left as it is.", "Name a new file.")
        elif version != FORMAT:
            raise self._refusal(
                f"This crowdsim reads stores of format {FORMAT}, not {version}.", "Install a newer one."
            )
        return json.loads(run("SELECT settings FROM job").fetchone()[0])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise self._refusal("This job has been closed.", "Open it again with crowdsim.Dispatcher.") from None
        except sqlite3.Error as error:
            remedy = "Check that it is a job's store, that its folder exists and can be written, and the free space."
            raise self._refusal(f"The store cannot be used ({error}). This call changed nothing.", remedy) from None

    def _refusal(self, cause: str, remedy: str) -> InputError:
        return InputError(Problem(cause, remedy, self.file, key="store"))
