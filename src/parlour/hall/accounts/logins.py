"""Logins, passwords, sessions, and tokens for bots."""

import secrets
import unicodedata
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Text
from parlour.hall.accounts.needs import AccountsHall
from parlour.hall.accounts.passwords import Passwords, check_new_password
from parlour.hall.accounts.players import new_token, token_hash
from parlour.hall.errors import Conflict, Forbidden, Invalid, NotFound, NotSignedIn, Refused
from parlour.hall.limits import RateLimit
from parlour.hall.names import LONGEST_NAME, clean_name
from parlour.hall.time import to_datetime
from parlour.store import accounts, players
from parlour.store.accounts import Token
from parlour.store.database import Duplicate, Query
from parlour.store.players import Player

SHORTEST_LOGIN, LONGEST_LOGIN = 2, 64
TRIES_BY_LOGIN, TRIES_BY_ADDRESS = 10, 60
TRIES_KEPT = 3
"""For each address at each login, so that a stranger's guesses cannot shut its owner out."""
MOST_SESSIONS, MOST_BOT_TOKENS = 50, 20
_DOWNLOADS = 3


class Caller(Struct, frozen=True):
    player: Player
    token: Token | None
    """None for a user whom the surrounding application has signed in."""

    def refuse_a_bot(self) -> None:
        if self.token is not None and self.token.kind == "bot":
            detail = Text("A bot's token may play, but not manage the account. Sign in to do this.")
            raise Forbidden("bot_token", detail)


class BotToken(Struct, frozen=True):
    id: str
    label: str
    created_at: datetime


class Reset(Struct, frozen=True):
    login: str
    password: str
    sessions_ended: int
    bot_tokens: int


def as_login(text: str) -> str | None:
    """The one spelling under which a login is stored, or None if `text` could not be one."""
    folded = unicodedata.normalize("NFKC", text.strip()[: 4 * LONGEST_LOGIN]).casefold()
    login = unicodedata.normalize("NFKC", folded)
    is_plain = all(unicodedata.category(each)[0] in "LMN" or each in "._-+@" for each in login)
    return login if is_plain and SHORTEST_LOGIN <= len(login) <= LONGEST_LOGIN else None


def _new_login(text: str) -> str:
    if login := as_login(text):
        return login
    detail = Text(
        "A login has {least} to {most} letters, digits or . _ - + @",
        least=SHORTEST_LOGIN,
        most=LONGEST_LOGIN,
    )
    raise Invalid("bad_login", detail)


class Accounts:
    """`address` is whatever tells one client from another, for the rate limit."""

    def __init__(self, hall: AccountsHall) -> None:
        self._database, self._passwords = hall.database, Passwords()
        self._wall = hall.time.wall
        unlimited = hall.settings.unlimited
        self._by_login = RateLimit(TRIES_BY_LOGIN, "tries at one login", unlimited=unlimited)
        self._kept = RateLimit(TRIES_KEPT, "tries at one login", unlimited=unlimited)
        self._by_address = RateLimit(
            TRIES_BY_ADDRESS, "passwords from one address", unlimited=unlimited
        )
        self.downloads = RateLimit(_DOWNLOADS, "downloads of your data", unlimited=unlimited)

    def close(self) -> None:
        self._passwords.close()

    async def token(self, secret: str) -> Token | None:
        return await self._database.read(accounts.token_by_hash(token_hash(secret)))

    async def register(self, caller: Caller, login: str, password: str, address: str) -> Player:
        """Gives a guest a login and a password."""
        caller.refuse_a_bot()
        login = _new_login(login)
        check_new_password(password)
        self._by_address.spend(address)
        hashed = await self._passwords.hash(password)

        def register() -> Query[Player]:
            player = yield from lock_caller(caller)
            if player.login is not None:
                detail = Text(
                    "You have a login already: {login}. You can change its password.",
                    login=player.login,
                )
                raise Conflict("has_login", detail)
            yield from _set_password(player.id, login, hashed)
            return replace(player, login=login)

        return await self._database.write(register())

    async def sign_in(self, login: str, password: str, address: str) -> tuple[Player, str]:
        """The player, and a new session's token."""
        wanted = as_login(login) or ""
        player, hashed = await self._check(wanted, password, address)

        def begin() -> Query[str]:
            yield from accounts.lock_player(player.id)
            yield from _refuse_if_changed(player.id, hashed)
            return (yield from add_session(player.id, self._wall()))

        return player, await self._database.write(begin())

    async def sign_out(self, caller: Caller, abandon: bool = False) -> None:
        """Revokes the caller's token. A guest has no other way in, so must say `abandon`."""
        if caller.token is None:
            raise Forbidden("sign_in_elsewhere", "Sign out of the site that this is part of.")
        if caller.player.login is None and caller.token.kind == "session" and not abandon:
            detail = Text(
                "A guest cannot sign in again. Set a password first, or abandon this guest."
            )
            raise Conflict("guest_would_be_lost", detail)
        await self._database.write(accounts.revoke(caller.token.hash))

    async def prove(self, caller: Caller, password: str, address: str) -> Query[None]:
        """Checks the caller's password, if they have one, before a step that cannot be undone.

        It gives a query for that step's transaction, which refuses if the proof no longer holds.
        """
        caller.refuse_a_bot()
        hashed = None
        if caller.player.login is not None:
            try:
                _, hashed = await self._check(caller.player.login, password, address)
            except _WrongPassword:
                raise Forbidden("wrong_password", "That is not your current password.") from None

        def still_holds() -> Query[None]:
            yield from lock_caller(caller)
            yield from _refuse_if_changed(caller.player.id, hashed)

        return still_holds()

    async def change_password(self, caller: Caller, old: str, new: str, address: str) -> None:
        """Ends every session but the caller's."""
        caller.refuse_a_bot()
        if (login := caller.player.login) is None:
            raise Conflict("no_login", "You have no password yet. Set a login and one first.")
        check_new_password(new)
        proof = await self.prove(caller, old, address)
        hashed = await self._passwords.hash(new)

        def change() -> Query[None]:
            yield from proof
            yield from accounts.set_password(caller.player.id, login, hashed)
            yield from accounts.revoke_sessions(
                caller.player.id, caller.token.hash if caller.token else ""
            )

        await self._database.write(change())

    async def replace_password(self, whose: Query[Player], new: str, address: str) -> None:
        """Sets a forgotten password, and ends every session. `whose` proves the right to."""
        check_new_password(new)
        self._by_address.spend(address)
        hashed = await self._passwords.hash(new)

        def change() -> Query[None]:
            player = yield from whose
            assert player.login is not None
            yield from accounts.set_password(player.id, player.login, hashed)
            yield from accounts.revoke_sessions(player.id)

        await self._database.write(change())

    async def reset_password(self, player: Player, login: str | None = None) -> Reset:
        """For the host: sets a random password, and ends every session."""
        wanted = player.login if login is None else _new_login(login)
        if wanted is None:
            raise Conflict("no_login", f"{player.name} is a guest. Give them a --login.")
        password = "-".join(secrets.token_hex(2) for _ in range(4))
        hashed = await self._passwords.hash(password)

        def reset() -> Query[Reset]:
            yield from _set_password(player.id, wanted, hashed)
            ended = yield from accounts.revoke_sessions(player.id)
            bots = yield from accounts.tokens_of(player.id, "bot")
            return Reset(wanted, password, ended, len(bots))

        return await self._database.write(reset())

    async def add_bot_token(self, caller: Caller, label: str) -> tuple[BotToken, str]:
        caller.refuse_a_bot()
        try:
            label = clean_name(label)
        except Refused:
            detail = Text("A label has 1 to {n} characters.", n=LONGEST_NAME)
            raise Invalid("bad_label", detail) from None
        secret = new_token()
        token = Token(token_hash(secret), caller.player.id, "bot", label, self._wall())

        def add() -> Query[None]:
            yield from lock_caller(caller)
            held = yield from accounts.tokens_of(token.player_id, "bot")
            # So that a page which is loaded again does not make a second one.
            if any(each.label == label for each in held):
                detail = Text(
                    "You have a token called “{label}”. Revoke it, or use another label.",
                    label=label,
                )
                raise Conflict("label_taken", detail)
            if len(held) >= MOST_BOT_TOKENS:
                detail = Text(
                    "You may have {n} tokens for bots. Revoke one first.", n=MOST_BOT_TOKENS
                )
                raise Conflict("too_many_tokens", detail)
            yield from players.add_token(
                token.hash, token.player_id, "bot", label, token.created_at
            )

        await self._database.write(add())
        return _shown(token), secret

    async def bot_tokens(self, caller: Caller) -> list[BotToken]:
        caller.refuse_a_bot()
        return [
            *map(_shown, await self._database.read(accounts.tokens_of(caller.player.id, "bot")))
        ]

    async def revoke_bot_token(self, caller: Caller, token_id: str) -> None:
        caller.refuse_a_bot()

        def revoke() -> Query[None]:
            for token in (yield from accounts.tokens_of(caller.player.id, "bot")):
                if _shown(token).id == token_id:
                    return (yield from accounts.revoke(token.hash))
            raise NotFound("no_such_token", "You have no token with that id.")

        await self._database.write(revoke())

    async def _check(self, login: str, password: str, address: str) -> tuple[Player, str]:
        """A login that does not exist takes every step that a real one does."""
        self._by_address.spend(address)
        if self._kept.spend_or_wait(f"{address} {login}"):
            self._by_login.spend(login)
        else:
            self._by_login.spend_or_wait(login)
        found = await self._database.read(accounts.account_by_login(login))
        if not await self._passwords.matches(found[1] if found else None, password) or not found:
            raise _WrongPassword
        return found


class _WrongPassword(Refused):
    def __init__(self) -> None:
        super().__init__(401, "wrong_password", Text("That login and password do not match."))


def lock_caller(caller: Caller) -> Query[Player]:
    """A session that was revoked while its request waited must leave nothing behind."""
    player = yield from accounts.lock_player(caller.player.id)
    if (yield from accounts.revoked_among([caller.token.hash if caller.token else player.id])):
        raise NotSignedIn("bad_token", "You have been signed out.")
    return player


def add_session(player_id: str, now: int, keep: str = "") -> Query[str]:
    """Gives a new session's token. Past the limit the oldest ends, unless its hash is `keep`."""
    if (yield from players.why_shut_out(player_id)):
        raise Forbidden("barred", "This account has been barred from the site.")
    sessions = yield from accounts.tokens_of(player_id, "session")
    for oldest in sorted(sessions, key=lambda each: each.hash != keep)[MOST_SESSIONS - 1 :]:
        yield from accounts.revoke(oldest.hash)
    secret = new_token()
    yield from players.add_token(token_hash(secret), player_id, "session", "", now)
    return secret


def _refuse_if_changed(player_id: str, checked_hash: str | None) -> Query[None]:
    """The password may have been changed or reset while the old one was being checked."""
    if (yield from accounts.password_hash_of(player_id)) != checked_hash:
        raise _WrongPassword


def _set_password(player_id: str, login: str, hashed: str) -> Query[None]:
    try:
        yield from accounts.set_password(player_id, login, hashed)
    except Duplicate:
        raise Conflict("login_taken", "Someone has that login. Choose another.") from None


def _shown(token: Token) -> BotToken:
    return BotToken(token.hash[:16], token.label, to_datetime(token.created_at))
