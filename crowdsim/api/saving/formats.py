"""Results as JSON and CSV text."""

import dataclasses
import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from crowdsim.printable import printable

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")


def plain_data(value: Any) -> Any:
    """Only the types of strict JSON: estimates become dicts, and what is not finite becomes None."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: plain_data(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain_data(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(inner) for inner in value]
    if hasattr(value, "tolist"):
        return plain_data(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def json_text(value: Any) -> str:
    """ASCII, so the bytes are the same in any locale."""
    return json.dumps(plain_data(value), indent=2, allow_nan=False) + "\n"


def csv_text(table: "pd.DataFrame") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy(deep=False)
    for column in table.columns:
        if table[column].dtype.kind not in "biuf":
            safe[column] = table[column].map(_inert)
    text = safe.rename(columns=_inert).to_csv(index=False, lineterminator="\n")
    return text if text.isascii() else "\ufeff" + text  # without the mark, Excel assumes a local encoding


def _inert(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)  # a bare carriage return would start a new row
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
