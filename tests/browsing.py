"""Chromium, as one or more people."""

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

WIDE = {"width": 1280, "height": 860}
PHONE = {"width": 375, "height": 740}
SHORT_PHONE = {"width": 375, "height": 553}

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


_FINISH_ANIMATIONS = """document.getAnimations()
    .filter((each) => each.effect.getComputedTiming().endTime < 5000)
    .forEach((each) => each.finish())"""

_VIOLATIONS = "axe.run({ resultTypes: ['violations'] }).then(({ violations }) => ({ violations }))"

_ROUND_THE_NOTE = """(note) => {
    const { left, top, width, height } = note.getBoundingClientRect();
    const controls = "main :is(a, button, input, label, summary)";
    const sheet = document.querySelector("main :is(:popover-open, :modal)");
    const inUse = (each) => each.matches(controls) && (!sheet || sheet.contains(each));
    const [above, below] = [[], []];
    for (const across of [0.1, 0.3, 0.5, 0.7, 0.9]) {
        for (const down of [0.1, 0.5, 0.9]) {
            const point = [left + width * across, top + height * down];
            const topmost = document.elementFromPoint(...point);
            if (!note.contains(topmost)) above.push(topmost?.tagName ?? "off the screen");
            const under = document.elementsFromPoint(...point).filter((e) => !note.contains(e));
            below.push(...under.filter(inUse).map((each) => each.outerHTML));
        }
    }
    return { above, below };
}"""

MISFITS = """() => [...document.querySelectorAll(".parlour-fit")].flatMap((fit) => {
    const text = document.createTreeWalker(fit, NodeFilter.SHOW_TEXT).nextNode();
    const room = fit.getBoundingClientRect();
    if (!fit.checkVisibility()) return [];
    return [...text.data.matchAll(/[^\\s-]+/g)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        const [box, ...more] = range.getClientRects();
        const isBroken = more.some((each) => each.top > box.top + 2);
        return isBroken || box.left < room.left - 0.5 || box.right > room.right + 0.5;
    }).map(([word]) => word);
})"""
"""A script that gives the words of pieces that are broken or cut."""


class Browsers:
    """Each call is a new person, with cookies of their own. Script and policy errors are kept."""

    def __init__(self, chromium):
        self.chromium, self.contexts, self.errors = chromium, [], []

    def __call__(self, server, player=None, path="/", viewport=WIDE, **options):
        context = self.chromium.new_context(base_url=server.url, viewport=viewport, **options)
        context.set_default_timeout(20_000)
        self.contexts.append(context)
        if player is not None:
            context.add_cookies([{"name": "parlour", "value": player.token, "url": server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._on_console)
        page.goto(path)
        return page

    def _on_console(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def close(self):
        for context in self.contexts:
            context.close()


def connected(page):
    page.wait_for_selector("[data-live][data-connected]", state="attached")
    return page


def assert_accessible(page):
    """Axe finds nothing, and nothing sticks out sideways."""
    page.evaluate(_FINISH_ANIMATIONS)  # Or it would judge a colour in mid-fade.
    if not page.evaluate("'axe' in window"):  # `Axe.run` would send half a megabyte each time.
        page.evaluate(Axe().axe_script)
    results = AxeResults(page.evaluate(_VIOLATIONS))
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_refusal_shows(page, words):
    """The note is the topmost thing all over its place, and hides nothing that can be pressed."""
    expect(page.locator("#toast")).to_contain_text(words)
    assert page.locator("#toast").evaluate(_ROUND_THE_NOTE) == {"above": [], "below": []}


def controls_under(note):
    return note.evaluate(_ROUND_THE_NOTE)["below"]


def lose_moves_on_sockets(page):
    """From its next load on, the page's sockets carry updates, and swallow moves."""
    page.add_init_script("""const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) {
            if (JSON.parse(text).type !== "form") send.call(this, text);
        }""")
