PYTHON ?= python3
BIN = .venv/bin

.PHONY: clients run test test-fast test-newest lint reference bench

run: .venv/ready
	$(BIN)/parlour serve $(FLAGS)

# Compiled first, since the tests start hundreds of processes and Python may be told not to cache.
test: .venv/ready-to-develop
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(FLAGS)

test-fast:
	$(MAKE) test FLAGS='-m "not slow and not browser" $(FLAGS)'

# The compiler reads bytecode, which changes with each Python. These tests need no shared fixture.
test-newest: .venv/newest/ready
	.venv/newest/bin/python -m pytest --noconftest --numprocesses 2 tests/flows tests/engine \
		--ignore tests/engine/test_typing.py $(FLAGS)

lint: .venv/ready-to-develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clients: .venv/ready-to-develop
	$(BIN)/python tools/client_types.py
	$(BIN)/python docs/reference/generate.py

reference: .venv/ready-to-develop
	$(BIN)/python docs/reference/generate.py

bench: .venv/ready-to-develop
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(FLAGS)

.venv/newest/ready: .venv/ready-to-develop
	$(BIN)/python -m pip install --quiet --constraint constraints.txt py-rattler
	$(BIN)/python .ci/newest_python.py $(@D)
	touch $@

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) install.py
	touch $@

.venv/ready-to-develop: pyproject.toml constraints.txt
	$(PYTHON) install.py dev
	touch $@ .venv/ready
