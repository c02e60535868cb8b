"""A host, a screen and phones, in Chromium."""

from playwright.sync_api import expect

from tests.browsing import assert_accessible, connected
from tests.parties.helpers import act, gather

PHONE, SCREEN = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_night_from_the_set_up_to_the_next_game(site, browse):
    host = browse(site, site.player("Hilda"), "/games/poll")
    press(host, "Open a table")
    host.wait_for_url("**/matches/*")
    match_id = connected(host).url.rpartition("/")[2]
    with host.expect_popup() as opened:
        host.get_by_role("link", name="Open the big screen").click()
    screen = connected(opened.value)
    screen.set_viewport_size(SCREEN)

    phone = browse(site, path="/join", viewport=PHONE)
    phone.get_by_label("Room code").fill("AAAAA")
    phone.get_by_label("Your name").fill("Ada")
    press(phone, "Join")
    expect(phone.locator("#toast")).to_contain_text("No room has that code")
    assert_accessible(phone)
    phone.get_by_label("Room code").fill(
        screen.locator(".room-code [aria-hidden]").inner_text().lower()
    )
    press(phone, "Join")
    expect(phone.get_by_role("heading", name="You are in, Ada")).to_be_visible()
    troll, bo = site.player("Troll"), site.player("Bo")
    troll.join(match_id), bo.join(match_id)
    expect(screen.locator(".gathered li")).to_have_text(["Bo", "Troll", "Ada"])

    host.get_by_label("A player").select_option("1 Troll")
    press(host, "Remove")
    host.get_by_role("alertdialog").get_by_role("button", name="Remove").click()
    expect(screen.locator(".gathered li")).to_have_text(["Bo", "Ada"])
    for page in (host, screen, phone):
        assert_accessible(page)
    press(host, "Start with 2")

    host.get_by_label("Topic").fill("Cake")
    press(host, "Rename")
    expect(screen.locator("#board")).to_contain_text("Cake")
    phone.reload()
    press(connected(phone), "Pick: 2")
    bo.move(match_id, "pick", number=1)
    expect(screen.locator("#board")).to_contain_text("Counted")
    assert "for seats" not in screen.content()
    for page in (host, screen, phone):
        assert_accessible(page)

    press(host, "Finish")
    expect(phone.locator(".status")).to_have_text("You win!")
    press(host, "Rematch")
    expect(screen.locator("#gathered")).to_have_text("Nobody yet")
    press(phone, "Join the rematch")
    expect(screen.locator(".gathered li")).to_have_text(["Ada"])


def test_the_screen_shows_a_seated_host_nothing_of_their_seat(site, browse):
    host, ada = site.player("Host"), site.player()
    match_id = host.create("poll", seats=2)
    ada.join(match_id)
    screen = connected(browse(site, host, f"/matches/{match_id}/screen", SCREEN))
    assert "for seats" not in screen.content()
    host.move(match_id, "rename", topic="Cake")
    expect(screen.locator("#board")).to_contain_text("Cake")
    assert "for seats" not in screen.content()
    assert "for seats" in host.get(f"/matches/{match_id}").text


def test_chat_stays_text_and_the_host_mutes_from_it(site, browse):
    host, match_id, [ada, bo] = gather(site, 2, started=True)
    act(bo, match_id, "chat", text="Earlier")
    hosts, phone = (connected(browse(site, x, f"/matches/{match_id}", PHONE)) for x in (host, ada))
    phone.locator("#chat summary").click()
    phone.get_by_label("To the table").fill("<img src=x> hi")
    phone.keyboard.press("Enter")
    expect(phone.locator("#chat-lines p")).to_have_text(
        ["Guest 1 Earlier", "Guest 0 <img src=x> hi"]
    )
    expect(hosts.locator("#chat-news")).to_have_text("1 new Guest 0: <img src=x> hi")
    hosts.locator("#chat summary").click()
    press(hosts, "Mute Guest 0")
    expect(phone.locator("#chat-closed")).to_have_text("The host has muted you.")
    for page in (hosts, phone):
        assert_accessible(page)
    press(hosts, "Unmute Guest 0")
    expect(phone.get_by_label("To the table")).to_be_visible()


def test_words_typed_for_the_pack_are_never_sent_to_the_village(site, browse):
    _, match_id, guests = gather(site, 5, "werewolf", started=True)
    wolf = next(x for x in guests if "werewolf" in x.match(match_id)["view"]["roles"].values())
    phone = connected(browse(site, wolf, f"/matches/{match_id}", PHONE))
    screen = connected(browse(site, wolf, f"/matches/{match_id}/screen", SCREEN))
    phone.get_by_label("To the pack").fill("Let us take the baker")
    for page in (phone, screen):
        assert_accessible(page)
    for guest in guests:
        act(guest, match_id, "moves", move=guest.match(match_id)["legal"][0])
    expect(phone.get_by_label("To the village")).to_have_value("")
