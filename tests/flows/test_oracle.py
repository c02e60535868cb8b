import os
from pathlib import Path

import pytest

from tests.flows.everyday_programs import EverydayWriter
from tests.flows.oracle import compare
from tests.flows.programs import Writer

pytestmark = pytest.mark.slow

FILES = sorted(Path(__file__).with_name("hazards").glob("*.txt"))
SECTIONS = [part for file in FILES for part in f"\n{file.read_text('utf-8')}".split("\n== ")[1:]]
HAZARDS = dict(section.split("\n", 1) for section in SECTIONS)
PROGRAMS = int(os.environ.get("ORACLE_PROGRAMS", "42"))


@pytest.mark.parametrize("name", HAZARDS)
def test_a_hazard_runs_as_it_does_natively(name, tmp_path):
    trace = compare(tmp_path / "hazard.py", HAZARDS[name])
    assert any("waiting" in line for line in trace)


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_random_program_runs_as_it_does_natively(seed, tmp_path):
    compare(tmp_path / "program.py", Writer(seed).program())


@pytest.mark.parametrize("seed", range(PROGRAMS // 3))  # Each has many more waits.
def test_a_random_program_in_everyday_python_runs_as_it_does_natively(seed, tmp_path):
    compare(tmp_path / "program.py", EverydayWriter(seed).program())
