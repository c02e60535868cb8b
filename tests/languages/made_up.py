"""Serves the made-up languages from real catalogues, and finds what a page leaves untranslated."""

import re
from functools import cache

from parlour.engine import working_games
from parlour.languages import updating
from parlour.languages.made_up import LONG, MIRRORED, made_up
from tests.browsing import connected

PHONE = {"width": 360, "height": 740}

_FAULTS = r"""(within) => {
    const texts = within ? [] : [document.title], cut = [];
    const spoken = "aria-label title placeholder alt data-why data-confirm label".split(" ");
    const selector = within ? `:is(${within}), :is(${within}) *` : "*";
    for (const each of document.body.querySelectorAll(selector)) {
        if (each.closest('script, noscript, style, code, pre, kbd, [translate="no"]')) continue;
        const own = [...each.childNodes].filter((node) => node.nodeType === 3).map((x) => x.data);
        texts.push(...own, ...spoken.map((name) => each.getAttribute(name) ?? ""));
        if (!own.join("").includes("⟦") || !each.checkVisibility()) continue;
        // Each piece is measured by itself, since what is only spoken may stand between them.
        const pieces = [...each.childNodes].filter((x) => !x.matches?.(".visually-hidden"));
        const lines = pieces.flatMap((node) => {
            const range = document.createRange();
            range.selectNode(node);
            return [...range.getClientRects()];
        });
        const words = {
            left: Math.min(...lines.map((x) => x.left)),
            right: Math.max(...lines.map((x) => x.right)),
        };
        for (let box = each; box !== document.body; box = box.parentElement) {
            const style = getComputedStyle(box), edge = box.getBoundingClientRect();
            if (edge.width <= 1 || ["auto", "scroll"].includes(style.overflowX)) break;
            const sticksOut = words.left < edge.left - 2 || words.right > edge.right + 2;
            if (sticksOut && (style.overflowX !== "visible" || box.matches("button, .button"))) {
                cut.push(own.join("").trim());
            }
        }
    }
    return { texts, cut, width: document.documentElement.scrollWidth - innerWidth };
}"""


@cache
def all_words():
    games = working_games().items()
    words = {name: updating.words_of_game(game) for name, game in games}
    return {"parlour": updating.words_of_the_site()} | words


def write_made_up(folder, name, words, language):
    catalog = updating.updated(words, None, language, name)
    for message in [*catalog][1:]:
        if message.pluralizable:
            one, many = (made_up(each, language) for each in message.id)
            message.string = (one, *[many] * (catalog.num_plurals - 1))
        else:
            message.string = made_up(message.id, language)
    updating.write(catalog, folder / "made-up" / language / f"LC_MESSAGES/{name}.po")


def config_for(folder):
    """Writes the catalogues of the site and the bundled games. Gives the server's `config`."""
    for name, words in all_words().items():
        for language in (LONG, MIRRORED):
            write_made_up(folder, name, words, language)
    return 'translations = "made-up"'


def visit(browse, server, language, player=None, path="/", viewport=PHONE):
    page = browse(server, player, path, viewport, locale=language)
    return connected(page) if page.locator("[data-live]").count() else page


def assert_translated(page, *content, within=None):
    """No English is left and nothing is cut off. `content` is names and such, which stay as is.

    `within` is a selector of the only parts of the page to look at.
    """
    assert within is None or page.locator(within).count()
    found = page.evaluate(_FAULTS, within)
    # A script fills in {player}, in the question that a host is asked before handing over.
    allowed = sorted({"Parlour", "{player}", *content}, key=len, reverse=True)
    passed_over = re.compile("|".join([*map(re.escape, allowed), r"https?://\S+|[\d.:]+/\S*"]))
    bare = {
        x.strip() for x in found["texts"] if re.search("[A-Z]?[a-z]{2}", passed_over.sub("", x))
    }
    assert not (bare or found["cut"]), f"{page.url} leaves {sorted(bare)}, and cuts {found['cut']}"
    assert found["width"] <= 0, f"{page.url} is {found['width']} px too wide"
    language = page.locator("html").get_attribute("lang")
    assert (page.locator("html").get_attribute("dir") == "rtl") == (language == MIRRORED)
