import numpy as np
import pytest


@pytest.fixture
def write_table(tmp_path):
    """A table of 200 patients, ill exactly when their temperature is 38 or more."""

    def write(change=lambda text: text, encoding="utf-8"):
        rng = np.random.default_rng(0)
        rows = [
            f"p{row},{age},{temperature:.1f},{'yes' if temperature >= 38 else 'no'}"
            for row, (age, temperature) in enumerate(
                zip(rng.integers(20, 60, 200), np.arange(200) % 40 / 10 + 36, strict=True)
            )
        ]
        path = tmp_path / "patients.csv"
        path.write_bytes(change("\n".join(["name,age,temperature,ill", *rows, ""])).encode(encoding))
        return path

    return write
