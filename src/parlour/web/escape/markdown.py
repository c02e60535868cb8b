"""A scenario's Markdown as HTML that is safe to show: no raw HTML, and only web and mail links."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,", re.IGNORECASE)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINK.match(url) or _PICTURE.match(url))


_markdown = _Markdown("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"])


@lru_cache(maxsize=1024)
def to_html(text: str) -> Markup:
    tokens = _markdown.parse(text)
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
