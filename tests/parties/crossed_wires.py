"""Plays the example Crossed Wires from its players' pages, by what those pages show.

`phones` is a list of every player's page, in any order. Orange always wins.
"""

from pathlib import Path

from playwright.sync_api import expect

CROSSED_WIRES = Path(__file__).parents[2] / "examples/crossed_wires"
SHORT_GAME = "A short game of two rounds"
"""The label of the tick box on the set-up page. The API's option is `short`."""


def reach(phones, round, phase):
    for page in phones:
        expect(page.locator(f'.wires[data-round="{round}"][data-phase="{phase}"]')).to_be_visible()


def team_of(page):
    return page.locator(".wires-score span").first.inner_text()


def send_clues(phones, round):
    """Each Operator sends a clue. Gives each team's secret pair."""
    reach(phones, round, "clues")
    pairs = {}
    for page in [each for each in phones if each.get_by_label("Your clue").count()]:
        pairs[team_of(page)] = page.locator("li.secret .parlour-words").all_inner_texts()
        page.get_by_label("Your clue").fill("marvellous")
        page.get_by_role("button", name="Send clue").click()
    reach(phones, round, "listening")
    return pairs


def listeners_of(phones, team):
    return [each for each in phones if team_of(each) == team and each.locator("#lock-in").count()]


def choose(listeners, plugs, tap):
    """The listeners take turns to press, and then all see the same answer."""
    wanted = [*(f"#plug-{word}" for word in plugs), f"#tap-{tap}"]
    for turn, selector in enumerate(wanted):
        listeners[turn % len(listeners)].click(selector)
    for page in listeners:
        for selector in wanted:
            expect(page.locator(selector)).to_have_attribute("aria-pressed", "true")


def answer(phones, round, pairs):
    """Orange finds its own pair and taps one of Teal's. Teal finds only one word of its own."""
    orange, teal = listeners_of(phones, "Orange"), listeners_of(phones, "Teal")
    live = teal[0].locator("#plugs button:not(.dead)").all_inner_texts()
    wrong = next(word for word in live if word not in pairs["Teal"] + pairs["Orange"])
    choose(orange, pairs["Orange"], pairs["Teal"][0])
    choose(teal, [pairs["Teal"][0], wrong], wrong)
    for page in orange + teal:
        page.get_by_role("button", name="Lock in").click()
    reach(phones, round, "reveal")


def go_on(phones):
    for page in phones:
        page.get_by_role("button", name="Next round").click()


def play_round(phones, round):
    """Plays one round up to its reveal. For all but the first, it leaves the last reveal."""
    if round > 1:
        go_on(phones)
    answer(phones, round, send_clues(phones, round))


def play_a_short_game(phones):
    play_round(phones, 1)
    play_round(phones, 2)
