"""The manual's Vite proxy, with Vite itself."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.serving import eventually

ROOT = Path(__file__).parents[2]


def test_the_example_plays_through_the_proxy(tool, serve, browse, tmp_path):
    vite, server = tool("vite"), serve("--allow-origin", "*")
    manual = (ROOT / "docs/guides/front-ends.md").read_text("utf-8")
    config = re.search(r"// vite.config.js\n(.*?)```", manual, re.S)[1]
    (tmp_path / "vite.config.mjs").write_text(config.replace("http://127.0.0.1:8010", server.url))
    example = (ROOT / "examples/front_end/index.html").read_text("utf-8")
    example = example.replace('"http://127.0.0.1:8010"', "location.origin")
    (tmp_path / "index.html").write_text(example, "utf-8")

    log = tmp_path / "vite.log"
    command = [vite, "--host", "127.0.0.1", "--port", "0"]
    with log.open("w") as output, subprocess.Popen(command, cwd=tmp_path, stdout=output) as running:
        try:
            port = eventually(
                lambda: re.search(r"127\.0\.0\.1:(?:\x1b\[1m)?(\d+)", log.read_text())
            )
            page = browse(SimpleNamespace(url=f"http://127.0.0.1:{port[1]}"))
            free = page.locator("#board button:enabled")
            free.first.click()
            expect(free).to_have_count(7)
        finally:
            running.kill()
