PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
READY = $(VENV)/.installed
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
ATLAS = src/textkin/atlas/data/default.atlas
CREDIT = From Wikipedia, by its contributors. CC BY-SA 4.0.

.PHONY: demo test lint lock reference atlas

demo: $(READY)
	@mkdir -p build
	$(BIN)/textkin train examples/news.csv -o build/news.textkin
	$(BIN)/textkin predict build/news.textkin examples/new-texts.txt

test: $(VENV)/.test
	$(BIN)/python -m pytest

lint: $(VENV)/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

# Dependency groups need pip 25.1.
$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: $(READY)
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --editable ".[all]" --group $*
	@touch $@

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header \
		--all-extras --group lint --group test pyproject.toml -o requirements.lock

reference: $(VENV)/.test
	$(BIN)/python -m tests.cli.reference > docs/cli.md

build/wiki: | $(READY)
	$(BIN)/textkin wiki import ../shared/wikipedia/*.gz -o $@

# One thread, so that the result repeats. The atlas is a binary in git: recommit it only for a measured gain.
atlas: build/wiki
	$(BIN)/textkin atlas build build/wiki -o $(ATLAS) --jobs 1 --credit "$(CREDIT)"
