"""Accounts and chips, for programs."""

from datetime import datetime

from litestar import Router, delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from parlour.hall.accounts import economy, standings
from parlour.hall.accounts.economy import History, Leaderboard, Statement, TopUp
from parlour.hall.accounts.logins import BotToken
from parlour.hall.actions import Keyed
from parlour.web.api.paging import Limit, read_cursor
from parlour.web.api.players import Me, Welcome
from parlour.web.api.schemas import OPTIONAL_TOKEN, PROBLEMS, TOKEN
from parlour.web.site.accounts.callers import accounts_of, caller_of, with_passwords
from parlour.web.site.page_request import PageRequest

_NO_KEY = Keyed()


class Credentials(Struct, forbid_unknown_fields=True):
    login: str
    password: str


class NewPassword(Struct, forbid_unknown_fields=True):
    password: str
    new_password: str


class Account(Struct):
    login: str | None


class Label(Struct, forbid_unknown_fields=True):
    label: str


class NewToken(Struct):
    id: str
    label: str
    created_at: datetime
    token: str


@get("/me/account", security=TOKEN, responses=PROBLEMS, summary="Your login")
async def account(request: PageRequest) -> Account:
    """It is null for a guest."""
    caller = await caller_of(request)
    caller.refuse_a_bot()
    return Account(caller.player.login)


@post("/me/account", security=TOKEN, responses=PROBLEMS, summary="Set a login and password")
async def register(request: PageRequest, data: JSONBody[Credentials]) -> Account:
    """A guest keeps their chips, matches and token."""
    accounts, caller = with_passwords(request), await caller_of(request)
    player = await accounts.register(caller, data.login, data.password, request.address)
    return Account(player.login)


@post("/sign-in", status_code=200, responses=PROBLEMS, summary="Sign in")
async def sign_in(request: PageRequest, data: JSONBody[Credentials]) -> Welcome:
    """Gives a new session's token."""
    accounts = with_passwords(request)
    player, token = await accounts.sign_in(data.login, data.password, request.address)
    return Welcome(player.id, player.name, player.chips, token)


@post("/sign-out", status_code=204, security=TOKEN, responses=PROBLEMS, summary="Sign out")
async def sign_out(request: PageRequest, abandon: FromQuery[bool] = False) -> None:
    """Revokes the token that is sent. A guest has no way back, so must add `abandon=true`."""
    caller = await caller_of(request)
    await request.no_fields()
    await accounts_of(request).sign_out(caller, abandon)


@post("/me/password", status_code=204, security=TOKEN, responses=PROBLEMS, summary="New password")
async def change_password(request: PageRequest, data: JSONBody[NewPassword]) -> None:
    """Ends your other sessions. Bots keep their tokens."""
    accounts, caller = with_passwords(request), await caller_of(request)
    await accounts.change_password(caller, data.password, data.new_password, request.address)


@post("/me/tokens", security=TOKEN, responses=PROBLEMS, summary="Make a token for a bot")
async def add_token(request: PageRequest, data: JSONBody[Label]) -> NewToken:
    """It plays as you, with your chips, but cannot manage the account. It is shown only now."""
    made, secret = await accounts_of(request).add_bot_token(await caller_of(request), data.label)
    return NewToken(made.id, made.label, made.created_at, secret)


@get("/me/tokens", security=TOKEN, responses=PROBLEMS, summary="List your bots' tokens")
async def tokens(request: PageRequest) -> list[BotToken]:
    """Newest first, without their secrets."""
    return await accounts_of(request).bot_tokens(await caller_of(request))


@delete("/me/tokens/{id:str}", security=TOKEN, responses=PROBLEMS, summary="Revoke a bot's token")
async def revoke_token(request: PageRequest, id: FromPath[str]) -> None:
    """The bot's matches go on, and are still yours."""
    await accounts_of(request).revoke_bot_token(await caller_of(request), id)


@get("/me/top-up", security=TOKEN, responses=PROBLEMS, summary="Ask about the top-up")
async def top_up_offer(request: PageRequest) -> TopUp:
    """It can be had now if `hindrance` is null."""
    return await economy.top_up_offer(request.hall, await request.player())


@post("/me/top-up", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Take the top-up")
async def top_up(request: PageRequest, data: JSONBody[Keyed] = _NO_KEY) -> Me:
    """Once in a UTC day, for a player who cannot pay the smallest bet and has nothing staked."""
    player = await request.player()
    return Me(player.id, player.name, await economy.top_up(request.hall, player, data.key))


@get("/me/statement", security=TOKEN, responses=PROBLEMS, summary="Your statement")
async def statement(
    request: PageRequest, cursor: FromQuery[str] = "", limit: Limit = 50
) -> Statement:
    """Each movement of your chips, newest first. Pass `next` back as `cursor`."""
    return await economy.statement(request.hall, await request.player(), cursor, limit)


@get("/me/history", security=TOKEN, responses=PROBLEMS, summary="Your history")
async def history(request: PageRequest, cursor: FromQuery[str] = "", limit: Limit = 50) -> History:
    """Your matches and what they paid, newest first. Pass `next` back as `cursor`."""
    return await economy.history(request.hall, await request.player(), read_cursor(cursor), limit)


@get("/leaderboard", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="The leaderboard")
async def leaderboard(
    request: PageRequest, limit: Limit = 50, game: FromQuery[str] = ""
) -> Leaderboard | standings.RatedLeaderboard:
    """The richest players, or with `game` the best rated at it; and your own place."""
    player = await request.visitor()
    if game:
        name = request.hall.lobby.game_named(game).name
        return await standings.leaderboard(request.hall, name, player, limit)
    return await economy.leaderboard(request.hall, player, limit)


@get("/me/ratings", security=TOKEN, responses=PROBLEMS, summary="Your ratings")
async def ratings(request: PageRequest) -> list[standings.OwnRating]:
    """One for each game at which you have played a rated match."""
    return await standings.own_ratings(request.hall, await request.player())


_ACCOUNTS = [account, register, sign_in, sign_out, change_password, add_token, tokens, revoke_token]
_CHIPS = [top_up_offer, top_up, statement, history, leaderboard, ratings]
ROUTES = [
    Router("/api", route_handlers=_ACCOUNTS, tags=["Accounts"]),
    Router("/api", route_handlers=_CHIPS, tags=["Chips"]),
]
