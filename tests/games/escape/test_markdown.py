import pytest

from parlour.games.escape.web.markdown import page_renderer


def to_html(text):
    return page_renderer()(text)


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<a href='https://example.org'>raw</a>",
        "[a](javascript:alert(1))",
        "[a](JaVa&#83;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a][b]\n\n[b]: vbscript:x",
        "[a](data:text/html;base64,AAAA)",
        "![a](data:image/svg+xml;base64,AAAA)",
    ],
)
def test_markdown_allows_no_raw_html_or_script_links(text):
    assert "<" not in str(to_html(text)).replace("<p>", "").replace("</p>", "")


def test_markdown_keeps_what_is_harmless():
    html = to_html("# Top\n**bold**\n![map](https://example.org/map.png)\n\n|a|\n|-:|\n|1|")
    assert "<h3>Top</h3>" in html and "<strong>bold</strong><br />" in html and "<td>1" in html
    assert '<a href="https://example.org/map.png" target="_blank"' in html and "<img" not in html


@pytest.mark.parametrize(
    "costly",
    [
        "![" * 9000,
        "|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250,
        "[a]: https://example.org/" + "b" * 9000 + "\n\n" + "[a] " * 500,
        "[a](" * 30 + "b" * 19_000,
        "[a](" * 30 + "bbbbbbbb\\\n" * 1900,
    ],
    ids=["brackets", "cells", "references", "addresses", "addresses over lines"],
)
def test_markdown_that_is_too_costly_is_shown_as_typed(costly):
    render = page_renderer()
    for _ in range(3):
        assert render(f"**a** <b>\n\n{costly}").startswith("<p>**a** &lt;b&gt;<br />")
    assert render("**a**") == "<p>**a**</p>"


def test_the_longest_ordinary_markdown_is_rendered():
    line = "It is **dark**, and the well-worn door is shut!\n\n"
    assert to_html(line * 400).count("<strong>") == 400
    render = page_renderer()
    assert all("<strong>" in render(line * 5) for _ in range(200))


def test_an_address_is_only_escaped():
    """Turning hosts' names into Punycode would take seconds for a page of long ones."""
    html = to_html('<https://é.example/a%20b?c="d"&e>')
    assert 'href="https://%C3%A9.example/a%20b?c=%22d%22&amp;e"' in html
