"""The scenarios that come with Parlour."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from parlour.puzzles import Scenario

FOLDER = Path(__file__).with_name("scenarios")
EXAMPLE = Path(__file__).with_name("example.json")
"""A small scenario for a new author to change."""


@cache
def bundled_scenarios() -> Mapping[str, Scenario]:
    """The scenarios that come with Parlour, by id."""
    found = (Scenario.from_json(path.read_bytes()) for path in sorted(FOLDER.glob("*.json")))
    return {scenario.id: scenario for scenario in found}
