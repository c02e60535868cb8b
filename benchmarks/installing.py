"""Installs the peers as packages, the first time that each is wanted."""

import functools
import json
import shutil
import subprocess
import sys
from pathlib import Path

PEERS = Path(__file__).with_name("peers")


class Missing(Exception):
    """Something that a row needs is not on this machine. The message says what."""


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Missing(f"{name} is not installed")


def version_of(package: str) -> str:
    pinned = dict(line.split("==") for line in (PEERS / "requirements.txt").read_text().split())
    if package in pinned:
        return pinned[package]
    return str(json.loads((PEERS / "package.json").read_text())["dependencies"][package])


@functools.cache
def node_with_peers() -> str:
    # Without a lock file, which would tie the repository to one registry's addresses.
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
    _install("package.json", "node_modules", [program("npm"), "install", *flags])
    return program("node")


@functools.cache
def python_with_peers() -> str:
    python = str(PEERS / ".venv/bin/python")
    pip = [python, "-m", "pip", "install", "--quiet", "--only-binary", ":all:"]
    create = [sys.executable, "-m", "venv", ".venv"]
    _install("requirements.txt", ".venv", create, [*pip, "-r", "requirements.txt"])
    return python


def _install(listing: str, folder: str, *commands: list[str]) -> None:
    wanted, installed = (PEERS / listing).read_text(), PEERS / folder / ".installed"
    if installed.exists() and installed.read_text() == wanted:
        return
    print(f"Installing benchmarks/peers/{listing}", file=sys.stderr)
    for command in commands:
        # The installer's own words go to the terminal, and stay out of the page.
        if subprocess.run(command, cwd=PEERS, stdout=sys.stderr).returncode:
            raise Missing(f"benchmarks/peers/{listing} would not install")
    installed.write_text(wanted)
