"""A scenario's Markdown, read so that it keeps a puzzle's text and is safe to show.

Sums, Morse and numbered clues look like Markdown's marks. Where a mark could be either, it is text.
There is no raw HTML, and a link leads only to the web, to mail or to one of the scenario's files.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.utils import escapeHtml, unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from parlour import Text
from parlour.games.escape.files import SUFFIXES

# A few kilobytes of brackets or table cells can take seconds to parse. So the work is counted, in
# the parser's steps and tokens, and a text that needs too much is shown as it was typed.
MOST_FOR_A_TEXT = 12_000

_SPACE = re.compile(r" |(?<!\\)\n")
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,", re.IGNORECASE)
# With some that we refuse, so that naming one earns a warning.
_ENDING = rf"\.(?i:{'|'.join(SUFFIXES.split())}|svg|heic|bmp|tiff?|mp4|mov|docx?)"
_FILE = re.compile(rf"(?:[A-Za-z]:)?[^:]+{_ENDING}")
_NAME_WITH_SPACES = re.compile(rf"\]\(((?:[^\n<>\[\]():\"]|\(\d+\)){{1,150}}{_ENDING})\)")
_ADDRESS = re.compile(
    rf"(\][(:][\s>]{{0,40}}+)(?!<?(?i:https?://|mailto:))"
    rf"(?:<([^\n<>]*?{_ENDING})>|((?:[^\n<>\]]|\](?![(:]))*?{_ENDING})(?=\)|\s+[\"'()]|\s*$))",
    re.MULTILINE,
)
_MORSE = re.compile(r"(?<!\S)[-.·•–—]++(?:[ /|]++[-.·•–—]++)+(?!\S)|^[-.·•–—]{2,}$")
_GAP = "\0"
"""Stands for a file in the HTML. The parser lets none through from the text."""

BlockRule = Callable[[StateBlock, int, int, bool], bool]


class Mention(NamedTuple):
    """A place where a text shows one of the scenario's files, or links to it."""

    name: str
    label: str
    is_shown: bool


class Reading(NamedTuple):
    parts: tuple[Markup | Mention, ...]
    work: int
    doubts: tuple[str, ...] = ()
    """What the author may not expect, in whole sentences."""

    @property
    def mentions(self) -> list[Mention]:
        return [each for each in self.parts if isinstance(each, Mention)]


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINK.match(url) or _PICTURE.match(url) or _FILE.fullmatch(url))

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
    if state.env["steps"] + len(state.tokens) > MOST_FOR_A_TEXT:
        raise _TooIntricate
    return False


def _unless_text(rule: BlockRule) -> BlockRule:
    """A line of only signs, such as Morse, begins no list or heading. Arrows quote nothing."""

    def guarded(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]][:200]
        is_ruled_out = rule is rules_block.list_block and line in state.env["no_list"]
        has_words = any(each.isalnum() or unicodedata.category(each) == "So" for each in text)
        is_quoted = rule is rules_block.blockquote and bool(re.fullmatch(r"> [^<>^]+", text))
        return (has_words or is_quoted) and not is_ruled_out and rule(state, line, end, silent)

    return guarded


_markdown = _Markdown("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"]).disable(["hr", "lheading"])
_markdown.inline.ruler.before("text", "count", _count_a_step)
_ENDED = ["paragraph", "reference", "blockquote"]
_blocks = _markdown.block.ruler
_blocks.before("table", "count", _count_a_step, {"alt": [*_ENDED, "list"]})
_blocks.at("list", _unless_text(rules_block.list_block), {"alt": _ENDED})
_blocks.at("heading", _unless_text(rules_block.heading), {"alt": _ENDED})
_blocks.at("blockquote", _unless_text(rules_block.blockquote), {"alt": [*_ENDED, "list"]})
# Pages keep a text's spaces, so a line end after the tag would show as a second break.
_markdown.add_render_rule("softbreak", lambda *_: "<br />")
_markdown.add_render_rule("hardbreak", lambda *_: "<br />")
_markdown.add_render_rule("text", lambda _, tokens, at, *__: _with_morse(tokens[at].content))


def _with_morse(text: str) -> str:
    """In ordinary type, dots are tiny and dashes run together."""
    return _MORSE.sub(r'<span class="morse">\g<0></span>', escapeHtml(text))


@lru_cache(maxsize=1024)
def read(text: str) -> Reading:
    # At each "](", the parser may read the rest of the word as an address, all in one step.
    steps = sum(word.count("](") * len(word) for word in _SPACE.split(text)) // 10
    source = _NAME_WITH_SPACES.sub(_bracketed, re.sub(r"\r\n?", "\n", text))
    lines = source.split("\n")
    env: dict[str, Any] = {"steps": steps, "no_list": ()}
    try:
        tokens = _markdown.parse(source, env)
        if no_list := set(_lines_of_false_lists(tokens, lines)):
            env["no_list"] = no_list
            tokens = _markdown.parse(source, env)
    except _TooIntricate:
        return _too_intricate(text, MOST_FOR_A_TEXT)
    children = [child for token in tokens for child in token.children or ()]
    # One long address can be referred to thousands of times.
    addresses = sum(len(str(value)) for child in children for value in child.attrs.values())
    work = env["steps"] + len(tokens) + len(children) + addresses // 20
    if work > MOST_FOR_A_TEXT:
        return _too_intricate(text, work)
    doubts = tuple(dict.fromkeys(_doubts(tokens, lines)))
    return Reading(tuple(_parts(tokens)), work, doubts)


def names_in(texts: Iterable[str]) -> list[str]:
    """Returns the name of each file that the texts mention, once and in order."""
    return [*dict.fromkeys(each.name for text in texts for each in read(text).mentions)]


def _bracketed(found: re.Match[str]) -> str:
    """People leave out the brackets that Markdown wants round a name with spaces."""
    return f"](<{found[1]}>)" if " " in found[1] else found[0]


def _too_intricate(text: str, work: int) -> Reading:
    return Reading(
        (as_typed(text),), work, (Text("This has so many marks that it is shown as typed."),)
    )


def as_typed(text: str) -> Markup:
    text = readdressed(text, lambda _: "a file")
    return Markup("<p>{}</p>").format(text).replace("\n", Markup("<br />"))


def readdressed(text: str, address_of: Callable[[str], str]) -> str:
    """Puts something else for each file's name, which may be an answer. It needs no parsing."""
    return _ADDRESS.sub(lambda found: found[1] + address_of(_name_at(found)), text)


def _name_at(found: re.Match[str]) -> str:
    return unquote(unescapeAll(found[2] or found[3]))


def _lines_of_false_lists(tokens: list[Token], lines: list[str]) -> Iterator[int]:
    """Where the items begin of each list that would lose a sign, or change a number."""
    lists: list[list[Token]] = []
    for token in tokens:
        if token.type.endswith("_list_open"):
            lists.append([])
        elif token.type == "list_item_open":
            lists[-1].append(token)
        elif token.type.endswith("_list_close"):
            items = lists.pop()
            starts = [item.map[0] for item in items if item.map]
            if not _is_a_list(items, [lines[each] for each in starts], bool(lists)):
                yield from starts


def _is_a_list(items: list[Token], lines: list[str], is_nested: bool) -> bool:
    if items[0].info:
        numbers = [item.info for item in items]
        counts_up = numbers == [str(n) for n in range(1, len(items) + 1)] or {*numbers} == {"1"}
        return counts_up and not any(line.strip(" >")[:-1].isdigit() for line in lines)
    is_code = (re.match(r"[\s>]*[-*](\s*$|\s+([-.·•=/]|\*\s|[\d.,]+\s*$))", each) for each in lines)
    return items[0].markup != "+" and (len(items) > 1 or is_nested) and not any(is_code)


def _doubts(tokens: list[Token], lines: list[str]) -> Iterator[str]:
    columns = 0
    for token in tokens:
        if token.type == "inline":
            plain = re.sub(r"`[^`]*`|\]\([^)]{0,300}\)|<[^<>]*>", "", token.content)
            if found := re.search(r"\\[\\/_^<>'\"(){}]", plain):
                yield Text(
                    "The backslash of {typed} is not shown. "
                    "To show it as typed, put it between ` marks.",
                    typed=found[0],
                )
            if found := re.search(r"&(#\w{1,7}|amp|lt|gt|quot);", plain):
                yield Text(
                    "{typed} is shown as the character that it stands for. "
                    "To show it as typed, put it between ` marks.",
                    typed=found[0],
                )
            for child in token.children or ():
                if child.type == "image" and _LINK.match(str(child.attrs["src"])):
                    yield Text(
                        "A picture on the web is shown as a link. To show it, add it as a file."
                    )
                elif child.type == "text" and re.search(r"!\[[^\[\]]*\]\(", child.content):
                    yield Text(
                        "A picture's address is not a file's name, so players read the code."
                    )
        elif token.type == "blockquote_open" and token.map:
            line = lines[token.map[0]]  # A row of numbers is no comparison.
            if (found := re.match(r"\s*>\s*(=|[-−]?\d+)", line)) and line.count(", ") < 2:
                yield Text(
                    "The > before {typed} starts a quotation, and is not shown. "
                    "To show it as typed, put it between ` marks.",
                    typed=found[1][:20],
                )
        elif token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and columns and token.map:
            row = lines[token.map[0]].lstrip("> ").strip().removeprefix("|").removesuffix("|")
            if len(re.split(r"(?<!\\)\|", row)) > columns:
                yield Text(
                    "A row of a table has more cells than its heading, and the rest are lost."
                )


def _parts(tokens: list[Token]) -> Iterator[Markup | Mention]:
    mentions: list[Mention] = []
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # Below the page's own.
        token.attrs.pop("style", None)  # A column's alignment, which the page's policy forbids.
        if token.children:
            _keep_signs(token.children)
            token.children = list(_with_safe_links(token.children, mentions))
    first, *rest = _markdown.renderer.render(tokens, _markdown.options, {}).split(_GAP)
    yield Markup(first)
    for mention, html in zip(mentions, rest, strict=True):
        yield from (mention, Markup(html))


def _keep_signs(tokens: list[Token]) -> None:
    """Turns back into text the emphasis of 2*3*4, x**2 + y**2, *-*-* and _a_e."""
    opened: list[int] = []
    worded = -1
    for index, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open", "s_open"):
            opened.append(index)
        elif token.type in ("em_close", "strong_close", "s_close"):
            start = opened.pop()
            before = tokens[start - 1].content[-1:] if start else ""
            is_narrow = before.isalnum() and unicodedata.east_asian_width(before) != "W"
            is_operator = (is_narrow or before in (")", "]")) and (
                token.markup == "*" or re.match(r"[\d(]", tokens[start + 1].content)
            )
            if "_" in token.markup or is_operator or worded < start:
                tokens[start] = tokens[index] = Token("text", "", 0, content=token.markup)
        elif token.type != "text" or re.search(r"[^\s*~_.\-/|]", token.content):
            worded = index


def _with_safe_links(tokens: list[Token], mentions: list[Mention]) -> Iterator[Token]:
    outside = {"target": "_blank", "rel": "noopener noreferrer"}
    remaining = iter(tokens)
    for token in remaining:
        address = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if _LINK.match(address) and token.type == "image":
            # Pages load nothing from other sites, so such a picture becomes a link to itself.
            yield Token("link_open", "a", 1, attrs={"href": address, **outside})
            yield Token("text", "", 0, content=token.content or address)
            yield Token("link_close", "a", -1)
        elif address and not _LINK.match(address) and not _PICTURE.match(address):
            label = token.content
            if token.type == "link_open":
                while (inner := next(remaining)).type != "link_close":
                    label += inner.content
            mentions.append(Mention(unquote(address), label, token.type == "image"))
            yield Token("text", "", 0, content=_GAP)
        else:
            if token.type == "link_open":
                token.attrs |= outside
            elif token.type == "image":
                token.children = [Token("text", "", 0, content=token.content)]
            yield token
