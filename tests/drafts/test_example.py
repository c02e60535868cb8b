"""The manual's example of an editor, served as it is printed."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.games.escape.media import png

MANUAL = Path(__file__).parents[2] / "docs/guides/plugins.md"


def test_the_album_is_edited_in_a_browser(serve, browse, tmp_path):
    printed = dict(re.findall(r"```\w+ file=(\S+)\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    printed["album/rules.py"] = printed["riddle/rules.py"].replace('"riddle"', '"album"')
    (tmp_path / "album/templates").mkdir(parents=True)
    for name in (each for each in printed if each.startswith("album/")):
        (tmp_path / name).write_text(printed[name])
    server = serve("--game", tmp_path / "album")
    author = server.player()
    page = browse(
        server, author, server.http.post("/album", headers=author.headers).headers["location"]
    )
    page.get_by_role("button", name="Add a page").click()
    expect(page.get_by_label("Title")).to_have_value("")
    page.get_by_label("Title").fill("The harbour")
    page.get_by_label("Picture").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": png()}
    )
    picture = page.locator("#preview img")
    assert server.http.get(picture.get_attribute("src")).content == png()
    page.get_by_role("button", name="Delete this page").click()
    page.get_by_role("button", name="Undo deleting The harbour").click()
    expect(page.get_by_label("Title")).to_have_value("The harbour")
    expect(picture).to_be_visible()
