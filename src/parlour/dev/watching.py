"""Notices when a game's files change, and loads its rules afresh."""

import importlib.util
import linecache
import os
import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from parlour.engine import Game
from parlour.kit.loading import load_game

_MOST_FILES = 2000
_CONTENT = {".py", ".html", ".css", ".js", ".svg", ".json", ".csv", ".txt", ".toml", ".md", ".po"}


class Sources:
    def __init__(self, name: str) -> None:
        self.name = name
        installed = entry_points(group="parlour.games", name=name)
        self._module = next((entry.module for entry in installed), None)
        self._home = self._find_home()
        self._stamps: dict[Path, tuple[int, int]] = {}
        self.changed()

    def changed(self) -> bool:
        before, self._stamps = self._stamps, {}
        for folder, folders, files in os.walk(self._home):
            folders[:] = [each for each in folders if _is_source(Path(folder, each))]
            for path in (Path(folder, file) for file in files if not file.startswith(".")):
                try:
                    if path.suffix in _CONTENT:
                        self._stamps[path] = (path.stat().st_mtime_ns, path.stat().st_size)
                except OSError:
                    continue  # An editor is swapping it just now.
            if len(self._stamps) > _MOST_FILES:
                break
        return self._stamps != before

    def load(self) -> Game[Any]:
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if module else None
            if file and Path(file) in self._stamps and not _is_machinery(name):
                del sys.modules[name]
                # Cached bytecode misses an edit of the same size within a second.
                Path(importlib.util.cache_from_source(file)).unlink(missing_ok=True)
        linecache.clearcache()
        return load_game(self.name)

    def _find_home(self) -> Path:
        path = Path(self.name)
        if self._module is not None:
            spec = importlib.util.find_spec(self._module.partition(".")[0])
            root = Path(spec.origin).parent if spec and spec.origin else path
            # Found without importing it, since the rules may be broken just now.
            path = root.joinpath(*self._module.split(".")[1:])
        return (path if path.is_dir() else path.parent).resolve()


def _is_source(folder: Path) -> bool:
    skipped = folder.name.startswith((".", "__")) or folder.name == "node_modules"
    return not skipped and not (folder / "pyvenv.cfg").exists()


def _is_machinery(module: str) -> bool:
    ours = module.partition(".")[0] == "parlour" and not module.startswith("parlour.games.")
    return ours or module == "__main__"
