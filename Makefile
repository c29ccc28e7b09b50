# Needs only Python 3.11 or later. Everything else is installed in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: help run play test bench soak

help:
	@echo 'make run    connect to Discord'
	@echo 'make play   play in the terminal, with no Discord'
	@echo 'make test   lint, check types and layers, and run the tests'
	@echo 'make bench  run the benchmarks'
	@echo 'make soak   kill the bot, and move, restore and export, and check what was kept'
	@echo 'ARGS="..." passes options on.'

run: .venv/installed
	@exec $(BIN)/tablescribe run $(ARGS)

play: .venv/installed
	@exec $(BIN)/tablescribe play $(ARGS)

test: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 $(ARGS)

bench: .venv/installed-dev
	@$(INSTALL) -e '.[dev,bench]'
	$(BIN)/python -m tests.benchmarks $(ARGS)

soak: .venv/installed-dev
	$(BIN)/python -m tests.soak $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Tablescribe needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo 'Installing into .venv...' >&2
	@$(INSTALL) -e . >&2
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo 'Installing the development tools into .venv...' >&2
	@$(INSTALL) -e '.[dev]' >&2
	@touch $@ .venv/installed
