"""The working folder. Every path that the app reads or writes is made here, and lies inside it."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from crowdsim import InputError, Problem, folder_name

SUFFIXES = (".yaml", ".yml", ".json")
_OWN = ".crowdsim"  # unsaved edits, and files that were dropped in
_PROPOSAL = "--"  # ward--fewer nights.yaml is a proposal for ward.yaml
_LONGEST_NAME = 40  # letters: a file's name may have 255 bytes, and a proposal's holds two names
_ENOUGH_BYTES = 1_000_000


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def path(self, *names: str) -> Path:
        """Join plain names, and refuse whatever leads out of the folder, links included."""
        is_plain = all(name.strip(". ") and not re.search(r"[/\\\0]", name) for name in names)
        if is_plain and Path(os.path.realpath(path := self.root.joinpath(*names))).is_relative_to(self.root):
            return path
        remedy = "Copy it into the folder, or start the app where it lies."
        raise InputError(Problem("This lies outside the working folder.", remedy, file="/".join(names)))

    def own_file(self, kind: str, name: str) -> Path:
        """Give the place of one of the app's own files, which are kept out of sight."""
        return self.path(_OWN, kind, name)

    def scenario_file(self, name: str) -> Path:
        if not name.lower().endswith(SUFFIXES):
            remedy = "A scenario's name ends in .yaml. To start from a table, drop it on the app's first screen."
            raise InputError(Problem("This is not a scenario file.", remedy, file=name))
        return self.path(name)

    def scenarios(self) -> list[str]:
        """Name the files that look like scenarios, whether or not they are valid."""
        found = []
        for entry in self.root.iterdir():
            with suppress(InputError, OSError):
                if self.scenario_file(entry.name).is_file():
                    with entry.open("rb") as stream:
                        text = stream.read(_ENOUGH_BYTES).replace(b"\0", b"")  # which makes UTF-16 readable too
                    if b"predictors" in text and b'"versions"' not in text:
                        found.append(entry.name)
        return sorted(found, key=str.casefold)

    def today_of(self, name: str) -> str:
        """Name the file that this one is a proposal for, or else this one."""
        stem, mark, _ = Path(name).stem.rpartition(_PROPOSAL)
        todays = (stem + suffix for suffix in SUFFIXES if mark and stem)
        return next((today for today in todays if (self.root / today).is_file()), name)

    def proposals_for(self, today: str) -> list[str]:
        names = (entry.name for entry in self.root.iterdir() if entry.name.lower().endswith(SUFFIXES))
        return sorted(name for name in names if name != today and self.today_of(name) == today)

    def title_of(self, name: str) -> str:
        """Say what the file is called among the versions of its scenario."""
        return "Today" if self.today_of(name) == name else Path(name).stem.rpartition(_PROPOSAL)[2]

    def new_file(self, title: str, proposal_for: str | None = None) -> Path:
        """Find a name that no file has, from what somebody typed."""
        letters = "".join(letter if letter.isalnum() or letter in "+-_,()" else " " for letter in title)
        stem = re.sub("-+", "-", " ".join(letters.split()))[:_LONGEST_NAME].strip("- ") or "scenario"
        if proposal_for:
            stem = Path(proposal_for).stem + _PROPOSAL + stem
        taken = {entry.stem.casefold() for entry in self.root.iterdir() if entry.suffix.lower() in SUFFIXES}
        return self.path(_numbered(stem, taken) + ".yaml")

    def unused(self, name: str) -> Path:
        """Give a file its own name in the folder, with a number if another has that already."""
        stem, suffix = Path(name).stem, Path(name).suffix
        taken = {entry.stem.casefold() for entry in self.root.iterdir() if entry.suffix.lower() == suffix.lower()}
        return self.path(_numbered(stem, taken) + suffix)


def _numbered(stem: str, taken: set[str]) -> str:
    if folder_name(f"{stem}.yaml") != stem:  # Windows keeps names such as AUX for its devices
        taken = taken | {stem.casefold()}
    stems = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(own for own in stems if own.casefold() not in taken)
