"""`--policy file.py:Class`. It runs the user's code, so only the terminal offers it: no scenario file, nor the app."""

import inspect
import runpy
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crowdsim import InputError, Policy

_HOOKS = ("rank", "on_label", "weight", "should_close")


def names_a_file(policies: list[str] | None) -> bool:
    """Tell whether any `--policy` is one of the user's own."""
    return any(map(_is_own, policies or ()))


def read_policies(policies: list[str]) -> "list[str | Policy]":
    """Return the built-in policies by name, and the user's own as instances."""
    parts = [part.strip() for given in policies for part in ([given] if _is_file(given) else given.split(","))]
    return [_load(part) if _is_own(part) else part for part in dict.fromkeys(parts)]


def _is_own(given: str) -> bool:
    return ":" in given or ".py" in given


def _is_file(given: str) -> bool:
    """A folder's name may hold a comma."""
    try:
        return Path(given.rpartition(":")[0]).is_file()
    except OSError:
        return False


def _load(given: str) -> "Policy":
    from crowdsim import Policy

    file, _, name = given.rpartition(":") if ":" in given and not given.endswith(".py") else (given, "", "")
    if not _is_file(f"{file}:"):
        raise _refusal("There is no such file.", "Name a Python file and a class in it, as in mine.py:MyPolicy.", file)
    defined = _guarded(runpy.run_path, file)(file, run_name="policy_file")
    policies = [key for key, one in defined.items() if inspect.isclass(one) and Policy in one.__mro__[1:]]
    if name not in policies:
        cause = f"It has no subclass of crowdsim.Policy named {name}." if name else "No class is named after the file."
        choices = " or ".join(f"{file}:{one}" for one in policies)
        raise _refusal(cause, f"Write {choices}." if choices else "Define a subclass of crowdsim.Policy in it.", file)
    if inspect.isabstract(own := defined[name]):
        raise _refusal(f"{name} lacks {', '.join(sorted(own.__abstractmethods__))}.", "Define that method.", file)
    overridden = [hook for hook in _HOOKS if getattr(own, hook) is not getattr(Policy, hook)]
    guarded = type(name, (own,), {hook: _guarded(getattr(own, hook), file) for hook in overridden})
    return _guarded(guarded, file)()


def _guarded(call: Callable[..., Any], file: str) -> Callable[..., Any]:
    """Turn a fault in the user's code into a message that names its line, in whichever process it runs."""

    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return call(*arguments, **keywords)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            cause = f"The policy's code failed with {type(error).__name__}: {getattr(error, 'msg', error)}."
            raise _refusal(cause, "Correct it, or call it from Python to see the whole trace.", file, line) from None

    return guarded


def _refusal(cause: str, remedy: str, file: str, line: int | None = None) -> "InputError":
    from crowdsim import InputError, Problem

    return InputError(Problem(cause, remedy, file, line=line))
