import re

import pytest
from markupsafe import escape

from parlour.games.escape.markdown import read, readdressed
from parlour.games.escape.web.texts import page_renderer


def to_html(text):
    return re.sub(r'<span class="morse">(.*?)</span>', r"\1", str(page_renderer()(text)))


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


@pytest.mark.parametrize(
    "text",
    [
        *("2*3*4", "(1+2)*3*(4+5)", "a*b*c", "x**2 + y**2", "2 * 3 * 4", "*-*-*"),
        *("- .... .   -.-. .- -", "- . .-\n- --- .--.", "...\n---\n...", "- = T\n- - = M"),
        *("1984.", "1984. It was cold.", "1066. A\n1492. B", "1. A\n3. B", "1.", "007) Bond"),
        *("12\n+ 30\n+ 5\n====", "- 5 degrees", "- 5\n- 7", "* * *", "___", "_a_e", "__ll__"),
        *("# . #\n. # .", "> > <", "f[1](x)", "[1]: first"),
    ],
)
def test_a_puzzles_signs_are_shown_as_typed(text):
    assert to_html(text) == "<p>" + str(escape(text)).replace("\n", "<br />") + "</p>\n"
    assert read(text).doubts == ()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*one* and **2**", "<em>one</em> and <strong>2</strong>"),
        ("c**a**t", "c<strong>a</strong>t"),
        ("答えは**3**です", "<strong>3</strong>"),
        ("**2*3*4**", "<strong>2*3*4</strong>"),
        ("- one\n- two\n  - inner", "<li>inner</li>"),
        ("1. one\n2. two", "<ol>"),
        ("> ... --- ...", "<blockquote>\n<p>... --- ...</p>"),
        ("> a\n>\n> b", "<p>a</p>\n<p>b</p>\n</blockquote>"),
        ("```\n- a\n*b*\n```", "<code>- a\n*b*\n</code>"),
        (r"\- a", "<p>- a</p>"),
    ],
)
def test_marks_that_were_meant_still_work(text, html):
    assert html in to_html(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"/\_/\ ", "backslash"),
        ("&#72;&#105;", "&#72; is shown as"),
        ("|a|\n|-|\n|1|2|", "more cells"),
        ("![a](https://example.org/a.png)", "shown as a link"),
        ("![a](map)", "players read the code"),
    ],
)
def test_what_else_would_be_lost_is_warned_of(text, words):
    (doubt,) = read(text).doubts
    assert words in doubt


def test_a_missing_file_gives_no_name_away():
    html = to_html("![flag](france.png) [it](france.pdf) ![![a](france.png)](france.png)")
    assert "france" not in html and html.count("missing here") == 3


@pytest.mark.parametrize(
    "text",
    [
        *("![a](paris.jpg)", "![a](<Paris de l'île (1).png>)", "![a](my paris (1).PNG)"),
        *('![a]( art/paris.jpg "b")', "![a][b]\n\n[b]: paris.jpg", "[a](paris[1].pdf)"),
        *("![a](a.png.paris.png)", "> ![a](\n> paris.jpg)", "[![a](paris.png)](paris.pdf)"),
    ],
)
@pytest.mark.slow
def test_a_file_is_not_named_however_it_is_written(text):
    assert read(text).mentions and "paris" not in readdressed(text, lambda _: "x").lower()
    assert "paris" not in to_html(f"{text}\n\n" + "![" * 9000).lower()


def test_a_link_to_the_web_keeps_its_address():
    text = "[a](https://example.org/a.png) and ![b](b.png)"
    assert readdressed(text, str.upper) == text.replace("b.png", "B.PNG")


def test_morse_is_marked_and_a_lost_sign_is_warned_of():
    html = page_renderer()("Well - read ... --- ...")
    assert 'Well - read <span class="morse">... --- ...</span>' in html
    assert "The > before 5" in read("> 5 is big").doubts[0]
    assert not read("> 3 am, 3 pm, 2 am").doubts
