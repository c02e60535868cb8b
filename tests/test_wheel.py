"""The built package, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def test_the_wheel_serves_with_its_templates_and_data(tmp_path, serve):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        packed = set(archive.namelist())
    sources = [path for path in (ROOT / "src").rglob("*.*") if path.suffix != ".pyc"]
    assert {path.relative_to(ROOT / "src").as_posix() for path in sources} <= packed

    environment = {"PYTHONPATH": str(tmp_path / "site")}
    script = "import parlour; print(parlour.__file__)"
    found = subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment)
    assert found.decode().startswith(str(tmp_path))
    server = serve(env=environment)
    ada = server.player()
    for game, options in [("hangman", {"tier": "long", "bet": 1}), ("splendor", None)]:
        page = ada.get(f"/matches/{ada.create(game, options=options)}")
        assert (page.status_code, f"/games/{game}/board.css" in page.text) == (200, True)
