"""Write files aside and then move them in, all or none."""

import os
import shutil
import signal
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crowdsim.errors import InputError, Problem
from crowdsim.scenario.values.units import DAY

STAGING = ".crowdsim-partial-"
_HELD_OPEN = (5, 32, 33)  # Windows' errors: access denied, sharing violation and lock violation
_PAUSES = (0.05, 0.2, 0.75)  # seconds
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def staging_in(folder: Path, destination: Path) -> Iterator[Path]:
    """A hidden folder inside this one, so that moving a file in is one step on one disk. Failure is an InputError."""
    staging, is_new = folder / f"{STAGING}{uuid.uuid4().hex[:12]}", not os.path.lexists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        staging.mkdir()  # not mkdtemp: on Windows, its files would stay unreadable to colleagues
        yield staging
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = f"Nothing could be written here ({'a file is in the way' if in_the_way else error.strerror or error})."
        remedy = "Free some space, close any of its files, or choose another place. Earlier results are as they were."
        raise InputError(Problem(cause, remedy, file=str(destination))) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if it is empty


def stage(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def move(file: Path, target: Path) -> None:
    """Windows moves and replaces no file that is open, and its virus scanner opens each new one for a moment."""
    for pause in (*_PAUSES, 0):
        try:
            file.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
        time.sleep(pause)
    cause = "This file cannot be replaced, because another program has it open or it is read-only."
    raise InputError(Problem(cause, "Close it and try again. Earlier results are as they were.", str(target)))


def refuse_if_open(files: Iterable[Path]) -> None:
    """Moving a file onto itself changes nothing, and fails on Windows while the file is open."""
    for file in files:
        with suppress(OSError):
            move(file, file)


def clear_abandoned(folder: Path) -> None:
    """Remove what a killed run left. A younger folder may belong to a run that is still writing."""
    for staging in folder.glob(STAGING + "[0-9a-f]" * 12):
        with suppress(OSError):
            if time.time() - staging.stat().st_mtime > DAY:
                shutil.rmtree(staging)


def keep_copy(file: Path, copy: Path) -> None:
    """Without moving the file, so that there is no moment at which a kill would find it missing."""
    try:
        copy.hardlink_to(file)
    except (OSError, NotImplementedError):
        shutil.copy2(file, copy)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C, and a request to stop, for a moment."""
    held: list[int] = []
    can_hold = threading.current_thread() is threading.main_thread()
    numbers = [number for number in _STOP_SIGNALS if can_hold and signal.getsignal(number) is not None]
    usual = {number: signal.signal(number, lambda caught, _: held.append(caught)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        for caught in held[:1]:
            signal.raise_signal(caught)
