# Every target sets up what it needs. docs/development.md has the same commands without make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo -n)

.PHONY: demo test test-slow test-live lint bench browser

demo: browser
	$(BIN)/python examples/demo.py

test: $(VENV)/.dev browser
	$(BIN)/pytest -n 2 -rfEs

test-slow: $(VENV)/.dev browser
	$(BIN)/pytest -m slow

test-live: $(VENV)/.dev browser
	$(BIN)/pytest -m live -rs

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes --package typescript@7 tsc -p src/surefoot/view/js
	npx --yes --package typescript@7 tsc -p src/surefoot/report/templates
	npx --yes --package typescript@7 tsc -p src/surefoot/recording

bench: $(VENV)/.dev browser
	benchmarks/run.sh

# An installed browser, else Playwright's download, else the system's package.
browser: $(VENV)/.base
	@$(BIN)/surefoot install $(if $(SUDO),,--with-deps) || \
		{ $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq chromium; }

$(VENV)/.base: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.base
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
