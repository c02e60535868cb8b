"""Chromium, as one or more people."""

from axe_playwright_python.sync_playwright import Axe

WIDE = {"width": 1280, "height": 860}
PHONE = {"width": 375, "height": 740}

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
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
