"""Installs conda-forge's newest Python, and Parlour with it, into the folder that is named."""

import asyncio
import subprocess
import sys
from pathlib import Path

import rattler


async def install_python(folder: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python", "pip"], virtual_packages=machine)
    await rattler.install(packages, folder, show_progress=False)


folder = Path(sys.argv[1]).resolve()
asyncio.run(install_python(folder))
pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-compile"]
wanted = ["--editable", ".", "hypothesis", "pytest-asyncio", "pytest-timeout", "pytest-xdist"]
subprocess.run([*pip, "--constraint", "constraints.txt", *wanted], check=True)
