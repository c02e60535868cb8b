from playwright.sync_api import expect

from tests.accounts.people import PASSWORD, bot_of, lose, member
from tests.browsing import PHONE, assert_accessible, connected
from tests.serving import parlour


def fill_in(page, button, **fields):
    for label, text in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(text)
    page.get_by_role("button", name=button).click()


def test_a_guest_sets_a_password_signs_in_elsewhere_changes_it_and_signs_out(server, browse):
    ada = server.player()
    lose(ada, 60)
    laptop = browse(server, ada)
    laptop.get_by_role("link", name="Set a password").click()
    fill_in(laptop, "Set password", Login="two words", Password=PASSWORD)
    expect(laptop.locator(".refused")).to_be_focused()
    expect(laptop.get_by_label("Login")).to_have_value("two words")
    fill_in(laptop, "Set password", Login="Traveller", Password=PASSWORD)
    expect(laptop.get_by_text("Your login is set")).to_be_visible()
    assert_accessible(laptop)

    phone = browse(server, viewport=PHONE, color_scheme="dark")
    phone.get_by_role("link", name="Sign in").click()
    fill_in(phone, "Sign in", Login="traveller", Password="a wrong guess")
    expect(phone.get_by_text("do not match")).to_be_visible()
    assert_accessible(phone)
    fill_in(phone, "Sign in", Password=PASSWORD)
    expect(phone.locator("[data-chips]")).to_have_text("940")

    phone.get_by_role("link", name="Account").click()
    fill_in(phone, "Change password", Current_password=PASSWORD, New_password="battery staple")
    expect(phone.get_by_text("Your password is changed")).to_be_visible()
    laptop.reload()
    expect(laptop.get_by_role("heading", name="Sign in")).to_be_visible()

    ada.headers = {"authorization": f"Bearer {phone.context.cookies()[0]['value']}"}
    assert ada.chips == 940
    phone.get_by_role("button", name="Sign out").click()
    expect(phone.get_by_label("Your name")).to_be_visible()
    assert ada.get("/api/me").status_code == 401


def test_signing_in_over_a_guest_needs_their_say_so(server, browse):
    ada, guest = member(server), server.player("<b>Guest</b>")
    guest.create("hangman", options={"bet": 100})
    page = browse(server, guest, "/sign-in")
    expect(page.locator("#at-risk")).to_contain_text(
        "<b>Guest</b>, with 1,000 chips and 1 unfinished match."
    )
    assert_accessible(page)
    fill_in(page, "Sign in", Login=ada.login, Password=PASSWORD)
    page.get_by_label("Leave this guest behind").check()
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Welcome, Ada")).to_be_visible()


def test_a_token_is_shown_once_even_after_a_double_click(server, browse):
    ada = server.player()
    page = browse(server, ada, "/account", viewport=PHONE)
    page.get_by_label("Label").fill("<i>Owl</i>")
    page.get_by_role("button", name="Make a token").dblclick()
    secret = page.locator("#secret").input_value()
    bot = {"authorization": f"Bearer {secret}"}
    assert server.http.get("/api/me", headers=bot).json()["id"] == ada.id
    assert_accessible(page)
    page.reload()
    assert secret not in page.content()
    page.get_by_role("button", name="Revoke <i>Owl</i>").click()
    expect(page.get_by_text("no longer works")).to_be_visible()
    assert server.http.get("/api/me", headers=bot).status_code == 401
    assert ada.get("/api/me/tokens").json() == []


def test_running_out_topping_up_and_looking_back(server, browse):
    ada = server.player("W" * 40)
    lose(bot_of(ada), *[25] * 30, 250)
    page = browse(server, ada, viewport=PHONE, color_scheme="dark")
    assert_accessible(page)
    page.get_by_role("button", name="Take 200 chips").click()
    expect(page.locator("[data-chips]")).to_have_text("200")
    expect(page.get_by_text("Out of chips?")).to_have_count(0)
    lose(ada, 200)

    page.get_by_role("link", name="Chips", exact=True).click()
    expect(page.get_by_text("You have had today's top-up")).to_be_visible()
    expect(page.get_by_role("img", name="chart")).to_have_accessible_description(
        "Over the 30 movements below, your balance went from 925 to 0. "
        "Its highest was 925, and its lowest 0."
    )
    assert_accessible(page)
    page.get_by_role("link", name="Older").click()
    expect(page.get_by_role("row").last).to_contain_text("Welcome to the house")

    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("−200")
    assert_accessible(page)
    page.get_by_role("link", name="Older").click()
    expect(page.get_by_role("row")).to_have_count(3)

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("tr.you")).to_contain_text("W" * 40)
    assert_accessible(page)


def test_an_open_page_hears_of_a_void(server, browse):
    ada = server.player()
    match_id = ada.create("hangman", options={"bet": 120})
    page = connected(browse(server, ada, f"/matches/{match_id}"))
    expect(page.locator(".purse [data-chips]")).to_have_text("880")
    assert parlour("host", "void", match_id, "--db", server.db).returncode == 0
    expect(page.locator(".status")).to_contain_text("This match was called off.")
    expect(page.locator(".purse [data-chips]")).to_have_text("1,000")
