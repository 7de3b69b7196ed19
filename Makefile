PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ARGS ?= cases/published --from 1.4.0 --to 1.5.0 --provider grove --fail-on never

.PHONY: audit test lint bench docs

## Run `dgdaudit matrix $(ARGS)`; by default on the published cases.
audit: $(VENV)/.run
	@$(BIN)/dgdaudit matrix $(ARGS)

test: lint
	$(BIN)/pytest -q -n auto --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(BENCH)

## Rewrite the generated pages and the sample reports.
docs: $(VENV)/.dev
	UPDATE_SAMPLES=1 $(BIN)/pytest -q tests/docs tests/report/test_samples.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@# pip compiles nothing in an editable install, and Python may be told not to keep what it compiles.
	@$(BIN)/python -m compileall -q dgdaudit
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.run
