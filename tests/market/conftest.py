import json

import pytest
from typer.testing import CliRunner

from crowdsim.cli.main import app


@pytest.fixture
def run_buy(tmp_path, monkeypatch):
    """The command, in an empty folder. A dict is first written to my.yaml."""
    monkeypatch.chdir(tmp_path)

    def run(market, *options):
        if isinstance(market, dict):
            (tmp_path / "my.yaml").write_text(json.dumps(market, indent=1), encoding="utf-8")
            market = "my.yaml"
        return CliRunner().invoke(app, ["buy", str(market), *options], catch_exceptions=False)

    return run


@pytest.fixture
def bought(run_buy):
    """What `--json` prints, with hardly any simulation."""

    def summary(market, *options):
        result = run_buy(market, "--json", "--no-report", "--replications", "1", *options)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return summary
