"""A scenario's texts as the HTML of a page, with its files in their places."""

from collections.abc import Callable, Iterable

from markupsafe import Markup

from parlour import Text
from parlour.games.escape import markdown
from parlour.games.escape.files import Files
from parlour.games.escape.markdown import Mention
from parlour.plugin import file_key
from parlour.plugin.web import say

_MOST_FOR_A_PAGE = 30_000

_UNDESCRIBED = {"picture": Text("A picture"), "sound": Text("A sound"), "PDF": Text("Download")}
_LINK = Markup('<a href="{url}" target="_blank" rel="noopener">{label}</a>')
_SHOWN = {
    # A link, so that a small screen can enlarge it.
    "picture": Markup(
        '<a class="picture" href="{url}" target="_blank" rel="noopener">'
        '<img src="{url}" alt="{label}"></a>'
    ),
    "sound": Markup('<audio controls preload="metadata" src="{url}" aria-label="{label}"></audio>'),
}


def page_renderer(files: Files | None = None, base: str = "") -> Callable[[str], Markup]:
    """Renders the texts of one drawing of one page. `base` is where its files are served."""
    spent = 0

    def to_html(text: str) -> Markup:
        nonlocal spent
        if spent >= _MOST_FOR_A_PAGE:
            return markdown.as_typed(text)
        reading = markdown.read(text)
        spent += reading.work
        return Markup().join(
            _file(each, files or {}, base) if isinstance(each, Mention) else each
            for each in reading.parts
        )

    return to_html


def html_of(texts: Iterable[str], files: Files, base: str) -> dict[str, Markup]:
    """Renders a page's texts, in their order on it. That can be slow, so call it in a thread."""
    to_html = page_renderer(files, base)
    return {text: to_html(text) for text in texts}


def _file(mention: Mention, files: Files, base: str) -> Markup:
    """It never shows the file's name, which may be the answer."""
    if (file := files.get(file_key(mention.name))) is None:
        words = say(Text("A file is missing here. Tell your host."))
        return Markup('<em class="missing">{}</em>').format(words)
    label = mention.label or say(_UNDESCRIBED[file.kind])
    if file.kind == "PDF":
        label = f"{label} (PDF)"
    html = _SHOWN.get(file.kind, _LINK) if mention.is_shown else _LINK
    return html.format(url=f"{base}/files/{file.digest}", label=label)
