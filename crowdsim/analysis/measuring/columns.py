"""The columns of some rows of a run's records."""

import numpy as np


class Columns(dict[str, np.ndarray]):
    """Each column is copied out when it is first read, since NumPy is several times slower on a column in place."""

    def __init__(self, table: "np.ndarray | Columns", rows: slice | np.ndarray = slice(None)) -> None:
        self.table, self.rows = table, rows

    def __missing__(self, name: str) -> np.ndarray:
        self[name] = np.ascontiguousarray(self.table[name][self.rows])
        return self[name]
