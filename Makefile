PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test test-fast lint reference bench

run: .venv/ready
	$(BIN)/parlour serve $(FLAGS)

# Compiled first, since the tests start hundreds of processes and Python may be told not to cache.
test: .venv/ready-to-develop
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(FLAGS)

test-fast:
	$(MAKE) test FLAGS='-m "not slow and not browser" $(FLAGS)'

lint: .venv/ready-to-develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/ready-to-develop
	$(BIN)/python docs/reference/generate.py

bench: .venv/ready-to-develop
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(FLAGS)

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) install.py
	touch $@

.venv/ready-to-develop: pyproject.toml constraints.txt
	$(PYTHON) install.py dev
	touch $@ .venv/ready
