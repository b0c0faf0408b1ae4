# Every target first creates the environment in .venv, or updates it if pyproject.toml has changed.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo app test lint bench examples

demo: .venv/crowdsim.installed
	$(BIN)/crowdsim run medical
	$(BIN)/crowdsim run patrol
	$(BIN)/crowdsim run crowd
	@echo "Open these reports in a browser:"
	@for name in medical patrol crowd; do echo "  $(CURDIR)/reports/$$name/report.html"; done

app: .venv/crowdsim.installed
	$(BIN)/crowdsim app

# Many tests start a process, which would translate the source afresh where Python may not keep its bytecode.
test: .venv/test.installed
	$(BIN)/python -m compileall -q crowdsim
	$(BIN)/python -m pytest -q -ra --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench.installed
	$(BIN)/python -m benchmarks

examples: .venv/crowdsim.installed
	$(BIN)/python -m benchmarks.examples

.venv/crowdsim.installed: pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'crowdsim needs Python 3.11 or later. Name one with: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/%.installed: .venv/crowdsim.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
