"""The hall's side of signing in: its limits, its threads and its races."""

import asyncio
import threading
from contextlib import closing

import pytest
from argon2 import PasswordHasher, extract_parameters

from parlour.hall.accounts import directory, passwords
from parlour.hall.accounts import logins as accounts_module
from parlour.hall.accounts.logins import Accounts, Caller
from parlour.hall.errors import Refused
from tests.accounts.people import PASSWORD


@pytest.fixture
def accounts(hall, monkeypatch):
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher(1, 8, 1))
    with closing(Accounts(hall)) as made:
        yield made


@pytest.fixture
async def ada(hall, accounts):
    guest, secret = await hall.players.add("Ada")
    token = await accounts.token(secret)
    return Caller(await accounts.register(Caller(guest, token), "ada", PASSWORD, "setup"), token)


class Gate:
    """Holds each password check on its thread until it is opened."""

    def __init__(self, monkeypatch):
        self.opened, self.checks, verify = threading.Event(), [], passwords._verify

        def held(stored, password):
            self.checks.append(stored)
            assert self.opened.wait(20)
            return verify(stored, password)

        monkeypatch.setattr(passwords, "_verify", held)

    async def holds(self, checks):
        async with asyncio.timeout(20):
            while len(self.checks) < checks:
                await asyncio.sleep(0.005)


async def code_of(attempt):
    try:
        await attempt
    except Refused as refusal:
        return refusal.code
    return "ok"


@pytest.mark.parametrize("login", ["ada", "nobody"])
async def test_guesses_at_a_login_are_limited_whether_it_exists_or_not(accounts, ada, login):
    spellings = [login, login.upper(), f" {login}"] * 4
    tries = [accounts.sign_in(each, "guess", "there") for each in spellings]
    codes = await asyncio.gather(*map(code_of, tries))
    assert codes == ["wrong_password"] * 10 + ["rate_limited"] * 2
    more = [accounts.sign_in(login, "guess", "new") for _ in range(4)]
    assert await asyncio.gather(*map(code_of, more)) == ["wrong_password"] * 3 + ["rate_limited"]
    assert await code_of(accounts.sign_in("another", "guess", "there")) == "wrong_password"


async def test_a_strangers_guesses_do_not_shut_the_owner_out(accounts, ada):
    tries = [accounts.sign_in("ada", "guess", "there") for _ in range(12)]
    assert (await asyncio.gather(*map(code_of, tries)))[-1] == "rate_limited"
    assert await code_of(accounts.sign_in("ada", PASSWORD, "home")) == "ok"


async def test_an_address_is_limited_over_all_logins(accounts, ada):
    tries = [accounts.sign_in(f"login{n}", "guess", "here") for n in range(70)]
    codes = await asyncio.gather(*map(code_of, tries))
    assert "rate_limited" not in codes[:60] and codes[-1] == "rate_limited"
    assert await code_of(accounts.sign_in("ada", PASSWORD, "there")) == "ok"


async def test_a_session_cannot_guess_the_current_password_without_limit(accounts, ada):
    tries = [accounts.change_password(ada, "guess", "battery staple", "here") for _ in range(11)]
    assert (await asyncio.gather(*map(code_of, tries)))[-2:] == ["wrong_password", "rate_limited"]


async def test_an_unknown_login_costs_the_same_hash_as_a_known_one(accounts, ada, monkeypatch):
    gate = Gate(monkeypatch)
    gate.opened.set()
    for login in ("ada", "nobody", "not a login"):
        assert await code_of(accounts.sign_in(login, "guess", "here")) == "wrong_password"
    real, *decoys = map(extract_parameters, gate.checks)
    assert decoys == [real, real]


async def test_checks_wait_off_the_loop_and_within_bounds(hall, accounts, monkeypatch):
    gate = Gate(monkeypatch)
    tries = [
        asyncio.create_task(code_of(accounts.sign_in(f"login{n}", "guess", str(n))))
        for n in range(passwords.MOST_WAITING + 1)
    ]
    answered, waiting = await asyncio.wait(tries, return_when=asyncio.FIRST_COMPLETED)
    assert [each.result() for each in answered] == ["busy"]
    await gate.holds(passwords.THREADS)
    assert (await hall.players.add("Bo"))[0].chips == 1000
    assert len(gate.checks) == passwords.THREADS
    gate.opened.set()
    assert set(await asyncio.gather(*waiting)) == {"wrong_password"}


async def test_a_reset_beats_what_the_old_password_or_session_began(accounts, ada, monkeypatch):
    gate = Gate(monkeypatch)
    signing_in = asyncio.create_task(code_of(accounts.sign_in("ada", PASSWORD, "here")))
    await gate.holds(1)
    await accounts.reset_password(ada.player)
    gate.opened.set()
    assert await signing_in == "wrong_password"
    assert await code_of(accounts.add_bot_token(ada, "Late")) == "bad_token"


async def test_the_oldest_session_makes_room(accounts, ada, monkeypatch):
    monkeypatch.setattr(accounts_module, "MOST_SESSIONS", 2)
    secrets = [(await accounts.sign_in("ada", PASSWORD, "here"))[1] for _ in range(3)]
    assert [bool(await accounts.token(each)) for each in secrets] == [False, True, True]


async def test_a_taken_login_changes_nothing(hall, accounts, ada):
    bo, secret = await hall.players.add("Bo")
    assert await code_of(accounts.reset_password(bo, "ADA")) == "login_taken"
    assert await hall.players.by_token(secret) == bo
    assert await directory.one_player(hall.database, "ADA") == ada.player
    assert await directory.search(hall.database, "bo", 5) == [bo]
