"""Takes the steps of a written Dockerfile and compose file without Docker, and runs real Caddy."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys

import yaml

from tests import needs
from tests.serving import eventually


def files_let_in(folder):
    """Applies `.dockerignore`: the last line that matches a file, or a folder above it, decides."""
    rules = []
    for line in (folder / ".dockerignore").read_text().splitlines():
        if line and not line.startswith("#"):
            pattern = re.escape(line.removeprefix("!")).replace(r"\*\*/", "(.+/)?")
            rules.append((pattern.replace(r"\*", "[^/]*") + "(/.+)?", line.startswith("!")))
    places = (x.relative_to(folder).as_posix() for x in folder.rglob("*") if x.is_file())
    return sorted(
        place
        for place in places
        if [True, *(lets_in for rule, lets_in in rules if re.fullmatch(rule, place))][-1]
    )


class Image:
    """The site's container, with its paths under `root`. It borrows the tests' own libraries."""

    def __init__(self, folder, root):
        self.root, self.dockerfile = root, (folder / "Dockerfile").read_text()
        self.services = yaml.safe_load((folder / "compose.yaml").read_text())["services"]
        for place in [*files_let_in(folder), "parlour.toml"]:  # The last is mounted.
            (root / "site" / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder / place, root / "site" / place)
        for volume in ("data", "backups"):
            (root / volume).mkdir()
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
        pip += ["--no-compile", "--target", root / "lib", "-r", "deploy/requirements.txt"]
        subprocess.run(pip, cwd=root / "site", check=True)
        given = dict(re.findall(r'^ENV (\w+)="(.*)"$', self.dockerfile, re.M))
        given |= self.services["site"]["environment"]
        self.env = {name: self.moved(value) for name, value in given.items()}
        self.env["PYTHONPATH"] = str(root / "lib")

    def moved(self, text):
        return f"{self.root}{text}" if text.startswith("/") else text

    @contextlib.contextmanager
    def running(self, command, log, **env):
        program, *arguments = map(self.moved, command)
        whole = [sys.executable, self.root / "lib/bin" / program, *arguments]
        with _process(whole, log, self.root / "site", os.environ | self.env | env):
            yield


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextlib.contextmanager
def caddy(caddyfile, home, port, upstream):
    """Runs a written Caddyfile on loopback, with a certificate that nothing is made to trust."""
    local = ["admin off", "local_certs", "skip_install_trust", "auto_https disable_redirects"]
    local += ["default_bind 127.0.0.1", f"https_port {port}", "servers {", "protocols h1 h2", "}"]
    assert "admin off" in caddyfile and "site:8010" in caddyfile
    home.mkdir()
    text = caddyfile.replace("admin off", "\n".join(local)).replace("site:8010", upstream)
    (home / "Caddyfile").write_text(text)
    env = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(home))
    with _process([needs.program("caddy"), "run"], home / "log", home, env):
        eventually(lambda: "certificate obtained successfully" in (home / "log").read_text())
        yield


@contextlib.contextmanager
def _process(command, log, folder, env):
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        yield
    finally:
        process.kill()
        process.wait()
