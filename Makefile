# The front door. Everything that is built or installed goes under target/.

CARGO ?= cargo
PYTHON ?= python3
CFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Werror -pedantic
TARGET := $(CURDIR)/target
VENV := $(TARGET)/venv
export CARGO_TARGET_DIR := $(TARGET)
export PYTHONPYCACHEPREFIX := $(TARGET)/pycache

# Tests run on the optimised, incremental `quick` profile; programs for people on `release`.
QUICK := $(TARGET)/quick
RELEASE := $(TARGET)/release
PYTEST := NATIVEOPS_LIBRARY=$(QUICK)/libnativeops.so $(VENV)/bin/python -m pytest

.PHONY: all help quick header test test-rust test-python lint format clean

all: ## Build target/release/libnativeops.so
	$(CARGO) build --release

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 14

quick:
	$(CARGO) build --profile quick

header: quick ## Regenerate include/nativeops.h from src/ffi
	cp "$$(ls -t $(QUICK)/build/nativeops-*/out/nativeops.h | head -n 1)" include/nativeops.h

$(VENV)/ready: tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

test: test-rust test-python ## Run every test

test-rust:
	$(CARGO) test --profile quick --workspace

test-python: quick $(VENV)/ready ## Run the Python tests; ONLY=words picks some by name
	$(PYTEST) -k '$(ONLY)'

lint: $(VENV)/ready ## Run the formatters' checks and the linters
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets -- -D warnings
	$(VENV)/bin/python -m ruff format --check .
	$(VENV)/bin/python -m ruff check .
	$(VENV)/bin/python -m mypy

format: $(VENV)/ready ## Format the Rust and Python code
	$(CARGO) fmt --all
	$(VENV)/bin/python -m ruff check --select I --fix --quiet .
	$(VENV)/bin/python -m ruff format --quiet .

clean: ## Remove everything that was built
	rm -rf $(TARGET)
