"""The steps that play examples/misprint from its pages, for any test that has some."""

from pathlib import Path

from playwright.sync_api import expect

MISPRINT = Path(__file__).parents[2] / "examples/misprint"


def in_phase(pages, phase):
    for page in pages:
        expect(page.locator(".misprint")).to_have_attribute("data-phase", phase)


def sketch(page, *points, lift=True):
    """Draws one stroke on a pad with the mouse. The points are from 0 to 1, across and down."""
    sheet = page.get_by_role("application")
    sheet.scroll_into_view_if_needed()
    box = sheet.bounding_box()
    for number, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if not number:
            page.mouse.down()
    if lift:
        page.mouse.up()


def draw(phone, number=0):
    """Draws a peak whose height depends on `number`, and hands it in."""
    sketch(phone, (0.2, 0.9), (0.5, 0.1 + number / 12), (0.8, 0.9))
    phone.get_by_role("button", name="Hang it up").click()


def vote(phones):
    """Each phone takes picture A for the misprint, and then likes the first that it may."""
    in_phase(phones, "spot")
    for phone in phones:
        phone.get_by_role("button", name="Picture A").click()
    in_phase(phones, "admire")
    for phone in phones:
        phone.get_by_role("button", name="Picture", disabled=False).first.click()
    in_phase(phones, "reveal")


def go_on(phones):
    for phone in phones:
        phone.get_by_role("button", name="Ready").click()


def play_a_round(phones):
    """With the option `rounds` at 1, this is the whole game."""
    in_phase(phones, "draw")
    for number, phone in enumerate(phones):
        draw(phone, number)
    vote(phones)
    go_on(phones)
