PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench

run: .venv/ready
	$(BIN)/parlour serve $(FLAGS)

test: .venv/ready-to-develop
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(FLAGS)

lint: .venv/ready-to-develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready-to-develop
	$(BIN)/python -m benchmarks $(FLAGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/ready-to-develop: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/ready
