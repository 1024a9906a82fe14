PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
MANAGE := $(BIN)/python manage.py
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
LOCK := uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock"
FACES ?= ../shared/faces

.PHONY: setup demo test lint lock servers stop-servers moodle-plugin openedx accuracy benchmark benchmark-cards benchmark-rooms studies

setup: $(VENV)/installed

$(VENV)/product-installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sameface needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) --no-deps -r requirements.txt
	@touch $@

$(VENV)/installed: $(VENV)/product-installed requirements-dev.txt
	$(PIP_INSTALL) --no-deps -r requirements-dev.txt
	@touch $@

# A dependency group of pyproject.toml that only the measurements need.
$(VENV)/group-%: $(VENV)/installed pyproject.toml
	$(PIP_INSTALL) "pip>=25.1"
	$(PIP_INSTALL) --group $*
	@touch $@

demo: $(VENV)/product-installed
	@$(MANAGE) demo $(if $(PORT),--port $(PORT))

test: setup
	$(BIN)/pytest -n 4 --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(MANAGE) makemigrations --check --dry-run

lock:
	$(LOCK) pyproject.toml packaging/dlib.txt -o requirements.txt
	grep == requirements.txt | $(LOCK) --constraints - --group dev --no-annotate -o requirements-dev.txt

servers: setup stop-servers
	@mkdir -p .var && { $(MANAGE) servers > .var/servers.env & echo $$! > .var/servers.pid; }
	@until [ -s .var/servers.env ]; do kill -0 $$(cat .var/servers.pid) || exit 1; sleep 1; done
	@echo "PostgreSQL and Redis are running. To use them: . .var/servers.env"

stop-servers:
	@if [ -f .var/servers.pid ]; then kill $$(cat .var/servers.pid) 2>/dev/null; rm -f .var/servers.pid .var/servers.env; fi

moodle-plugin:
	$(PYTHON) moodle/build.py

openedx:
	$(PYTHON) -m venv .var/openedx
	.var/openedx/bin/pip install --quiet --disable-pip-version-check -r tests/openedx/requirements.txt

# The benchmarks find their weights beside the face sets, or else where `manage.py models` puts them.
accuracy benchmark benchmark-cards benchmark-rooms studies: export SAMEFACE_MODELS ?= $(or $(wildcard $(FACES)/../models),.var/models)

benchmark: $(VENV)/group-benchmarks
	$(BIN)/python -m benchmarks.performance --faces $(FACES) $(PARTS)

accuracy: $(VENV)/group-benchmarks
	$(BIN)/python -m benchmarks.accuracy --faces $(FACES)

benchmark-cards: setup
	$(BIN)/python -m benchmarks.cards --faces $(FACES)

benchmark-rooms: setup
	$(BIN)/python -m benchmarks.rooms --faces $(FACES)

studies: $(VENV)/group-studies
	$(BIN)/python -m benchmarks.studies --faces $(FACES)
