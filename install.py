"""Installs Parlour into `.venv` in this folder, on any system. Arguments name extras to add.

An old Python must be able to read this file, so that it can say which version is needed.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

OLDEST = (3, 11)
FOLDER = Path(__file__).resolve().parent
VENV = FOLDER / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def main() -> None:
    if not can_run("import sys; sys.exit(sys.version_info < " + str(OLDEST) + ")"):
        make_venv()
    if not can_run("import pip"):
        advice = "This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv"
        run([PYTHON, "-m", "ensurepip", "--default-pip"], advice)
    print("Installing Parlour. The first time, this may take a few minutes.", flush=True)
    wanted = ".[" + ",".join(sys.argv[1:]) + "]" if sys.argv[1:] else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    advice = "Parlour was not installed. Check the connection to the internet, and the lines above."
    run([*pip, "--constraint", "constraints.txt", "--editable", wanted], advice)
    print("Parlour is installed.")


def make_venv() -> None:
    if sys.version_info < OLDEST:
        sys.exit(
            "Parlour needs Python " + ".".join(map(str, OLDEST)) + " or later, "
            "and this is Python " + platform.python_version() + ".\n"
            "Install a newer one from python.org, and try again in a new terminal.\n"
            "If you have one already, name it, as in `python3.12 install.py`, "
            "or `make run PYTHON=python3.12`."
        )
    # Over one that an older Python made, `venv` would keep the link to that Python.
    clear = ["--clear"] if (VENV / "pyvenv.cfg").exists() else []
    command = [sys.executable, "-m", "venv", "--without-pip", *clear, str(VENV)]
    run(command, "Cannot make " + str(VENV) + ". Move Parlour to a folder that you may write in.")


def can_run(code: str) -> bool:
    try:
        return subprocess.call([PYTHON, "-c", code], stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def run(command: "list[str]", advice: str) -> None:
    if subprocess.call(command, cwd=str(FOLDER), stdout=subprocess.DEVNULL) != 0:
        sys.exit(advice)


if __name__ == "__main__":
    main()
