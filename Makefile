PYTHON ?= python3
PORT ?= 8000
TORCH ?= torch
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
# These start sites and browsers, and spend much of their time waiting for them.
SITES := tests/deployment tests/screens
# These touch no database, bring their own, or test what a browser or a process does, so they run only on SQLite.
ONCE := tests/classifiers tests/annotations/formats tests/pdep/management \
	$(addprefix tests/deployment/test_,compose.py make.py outages.py redis.py serve.py wheel.py) \
	$(addprefix tests/screens/test_,browsers.py editing.py keyboard.py keys.py reference.py tagging.py)
# One run is enough for these too. `make test` leaves them to PostgreSQL, so that the runs end together.
LONG := tests/screens/corpora tests/deployment/test_encoder.py tests/pdep/api/test_fuzzing.py tests/pdep/test_access.py \
	$(addprefix tests/screens/test_,accessibility.py analysis.py digits.py entries.py importing.py learning.py main_job.py patterns.py roles.py translations.py typed_work.py views.py)
TEAM_PYTEST := $(BIN)/python -m tests.servers $(BIN)/pytest -p no:cacheprovider $(addprefix --ignore=,$(ONCE))

.PHONY: run test check format resources test-embedded test-team test-neural bench
.PHONY: sqlite-code sqlite-sites team-code team-sites

run: .venv/core-installed
	@$(BIN)/pdep serve --starter --port $(PORT)

# Four runs go side by side. The output of all but the first is held back until they have ended.
test: .venv/dev-installed
	@$(MAKE) --no-print-directory --jobs=2 check resources
	@$(MAKE) --no-print-directory --keep-going --jobs=4 sqlite-code sqlite-sites team-code team-sites; status=$$?; \
	tail -n +1 .venv/sqlite-sites.log .venv/team-code.log .venv/team-sites.log; exit $$status

check: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/djangofmt --check templates
	$(DENO) fmt --check static/js
	$(DENO) lint static/js
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python -m pdep makemigrations --check --dry-run

format: .venv/dev-installed
	$(BIN)/ruff format
	$(BIN)/djangofmt templates
	$(DENO) fmt static/js

resources: .venv/dev-installed
	@$(BIN)/python -c 'from classifiers.core import resources; resources.fetch_missing(print)'
	@$(BIN)/python -c 'from tests.encoders import fetch_all; fetch_all()'

test-embedded: resources
	$(BIN)/pytest

test-team: resources
	@$(TEAM_PYTEST) tests

test-neural: resources .venv/neural-installed
	PYTHONPATH=.venv/neural $(BIN)/pytest tests/neural/test_torch.py

sqlite-code:
	@$(BIN)/pytest $(addprefix --ignore=,$(SITES) $(LONG))

sqlite-sites:
	@$(BIN)/pytest -p no:cacheprovider $(SITES) $(addprefix --ignore=,$(LONG)) > .venv/$@.log 2>&1

team-code:
	@$(TEAM_PYTEST) tests $(addprefix --ignore=,$(SITES)) > .venv/$@.log 2>&1

team-sites:
	@$(TEAM_PYTEST) $(SITES) > .venv/$@.log 2>&1

bench: resources
	$(BIN)/python -m benchmarks

# A .venv with no pip was made by uv, perhaps for another Python, so it is cleared.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null || { \
	echo "This needs Python 3.11 or later, and \"$(PYTHON)\" is older or missing." \
	"Name another, as in: make run PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/core-installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. The first time, this takes a minute or two."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv, with the tools for development."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/core-installed

# torch goes into a folder of its own, so that all other tests run as the default install does.
.venv/neural-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target .venv/neural $(TORCH) transformers
	@touch $@
