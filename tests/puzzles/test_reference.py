"""The example on the library's page runs. `tests/test_reference.py` covers its public names."""

from tests.kit.test_manual import page


def test_the_example_runs():
    exec(page("puzzles").split("```python")[1].split("```")[0], {})
