"""`install.py`, as far as it goes without a network."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_an_old_python_is_told_which_is_needed_and_leaves_nothing_behind(tmp_path):
    script = shutil.copy(ROOT / "install.py", tmp_path)
    as_if_old = """import runpy, sys
sys.version_info = (3, 9)
runpy.run_path(sys.argv.pop(), run_name="__main__")"""
    ran = subprocess.run([sys.executable, "-c", as_if_old, script], capture_output=True, text=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert ran.returncode == 1
    assert f"needs Python {project['requires-python'].removeprefix('>=')} or later" in ran.stderr
    assert not (tmp_path / ".venv").exists()


def test_the_readme_and_the_manual_give_the_same_lines():
    readme, manual = (
        re.findall(r"`(\w+ install\.py && .*?)`", (ROOT / page).read_text("utf-8"))
        for page in ("README.md", "docs/guides/hosting.md")
    )
    assert len(readme) == 2
    assert readme == manual
