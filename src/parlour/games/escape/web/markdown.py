"""A scenario's Markdown as HTML that is safe to show: no raw HTML, and only web and mail links."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

# A few kilobytes of brackets or table cells can take seconds to parse. So the work is counted, in
# the parser's steps and tokens, and a text that needs too much is shown as it was typed.
_MOST_FOR_A_TEXT = 12_000
_MOST_FOR_A_PAGE = 30_000

_SPACE = re.compile(r" |(?<!\\)\n")
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,", re.IGNORECASE)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINK.match(url) or _PICTURE.match(url))

    # The parser's own two convert a host's name to and from Punycode, which takes seconds for a
    # long one. Browsers do that themselves.
    def normalizeLink(self, url: str) -> str:
        return quote(url.strip(), safe="%;/?:@&=+$,!*'()#[]")

    def normalizeLinkText(self, link: str) -> str:
        return link


class _TooIntricate(Exception):
    pass


def _count_a_step(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that comes first, and never matches."""
    state.env["steps"] += 1
    if state.env["steps"] + len(state.tokens) > _MOST_FOR_A_TEXT:
        raise _TooIntricate
    return False


_markdown = _Markdown("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"])
_markdown.inline.ruler.before("text", "count", _count_a_step)
_markdown.block.ruler.before(
    "table", "count", _count_a_step, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)


def page_renderer() -> Callable[[str], Markup]:
    """Renders the texts of one drawing of one page."""
    spent = 0

    def to_html(text: str) -> Markup:
        nonlocal spent
        html, work = _render(text) if spent < _MOST_FOR_A_PAGE else (_as_typed(text), 0)
        spent += work
        return html

    return to_html


@lru_cache(maxsize=1024)
def _render(text: str) -> tuple[Markup, int]:
    # At each "](", the parser may read the rest of the word as an address, all in one step.
    counts = {"steps": sum(word.count("](") * len(word) for word in _SPACE.split(text)) // 10}
    try:
        tokens = _markdown.parse(text, counts)
    except _TooIntricate:
        return _as_typed(text), _MOST_FOR_A_TEXT
    children = [child for token in tokens for child in token.children or ()]
    # One long address can be referred to thousands of times.
    addresses = sum(len(str(value)) for child in children for value in child.attrs.values())
    work = counts["steps"] + len(tokens) + len(children) + addresses // 20
    return _as_typed(text) if work > _MOST_FOR_A_TEXT else _as_html(tokens), work


def _as_typed(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text).replace("\n", Markup("<br />\n"))


def _as_html(tokens: list[Token]) -> Markup:
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # Below the page's own.
        token.attrs.pop("style", None)  # A column's alignment, which the page's policy forbids.
        if token.children:
            token.children = [each for child in token.children for each in _inline(child)]
    return Markup(_markdown.renderer.render(tokens, _markdown.options, {}))


def _inline(token: Token) -> list[Token]:
    if token.type == "link_open":
        token.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    elif token.type == "image" and not _PICTURE.match(source := str(token.attrs["src"])):
        # Pages load nothing from other sites, so such a picture becomes a link to itself.
        link = Token("link_open", "a", 1, attrs={"href": source})
        label = Token("text", "", 0, content=token.content or source)
        return [*_inline(link), label, Token("link_close", "a", -1)]
    return [token]
