"""Plays a game in the terminal, with no server and no database."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import msgspec
import typer
from msgspec.structs import astuple
from rich.console import Console
from rich.table import Table

from parlour.bots import NoMove, UnknownBot, choose, find_bot
from parlour.cli.authoring import game_called, provided_house
from parlour.cli.common import GameArgument, fail, plain_errors
from parlour.engine.display import for_display
from parlour.engine.errors import IllegalMove, IncompatibleSave
from parlour.engine.game import Game
from parlour.engine.match import Match
from parlour.engine.messages import Events, Move, tag_of
from parlour.engine.routing import handlers_of
from parlour.fields import Field, describe_move, fields_of, read_fields, words

_MOST_SHOWN = 40

console = Console(markup=False, highlight=False, emoji=False)


def play(
    game: GameArgument,
    seats: Annotated[int | None, typer.Option(help="How many play. [default: the fewest]")] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="One of the game's options.")
    ] = None,
    bot: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Gives the last free seat to a bot.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Deals the same match each time.")] = None,
) -> None:
    """Play a game in the terminal. People share the keyboard, and no chips are kept.

    Type a move's number, or its name and fields (`letter e`), or for short just the fields (`e`).
    """
    try:
        with plain_errors(UnknownBot, NoMove, IncompatibleSave):
            rules, bots = game_called(game), [find_bot(name) for name in bot or ()]
            count = max(rules.seats[0], len(bots) + 1) if seats is None else seats
            if len(bots) > (rules.seats[-1] if seats is None else seats) - 1:
                fail(f"{rules.title} has no seat for {len(bots)} bots and you.")
            options = _options(rules, option or [])
            house = provided_house(rules, options, seed)
            match, events = rules.start(count, options, house, seed, datetime.now(UTC))
            _play(match, events, dict(zip(reversed(match.seats), bots, strict=False)))
    except (EOFError, KeyboardInterrupt):
        console.print("\nYou left the table.")


def _options(game: Game[Any], given: list[str]) -> Any:
    answers = {name: value for name, _, value in (each.partition("=") for each in given)}
    fields = fields_of(game.options)
    for name in answers.keys() - {field.name for field in fields}:
        fail(f"{game.title} has no option {name!r}.")
    for field in fields:
        if field.required and field.name not in answers:
            answers[field.name] = console.input(f"{_question(field)}: ")
    return game.read_options(read_fields(game.options, answers.items()))


def _question(field: Field) -> str:
    return field.label + (f" ({', '.join(map(str, field.choices))})" if field.choices else "")


def _play(match: Match[Any], events: Events, bots: dict[int, Any]) -> None:
    people = [seat for seat in match.seats if seat not in bots]
    unseen = [events]
    seat = people[0] if people else None
    while match.result is None:
        awaited = [request.seat for request in match.waiting]
        if robot := next(((each, bots[each]) for each in awaited if each in bots), None):
            move: Any = choose(robot[1], match, robot[0])
            console.print(f"Seat {robot[0]}, a bot, has moved.", style="dim")
            match, events = match.apply(robot[0], move, datetime.now(UTC))
        elif awaited or (people and match.game.anytime):
            seat = awaited[0] if awaited else people[0]
            _show(match, seat, unseen)
            match, events = _turn(match, seat)
        elif match.deadline is not None:
            match, events = match.tick(match.deadline + timedelta(microseconds=1))
        else:
            fail(f"{match.game.title} is waiting for something that a terminal cannot give.")
        unseen.append(events)
    _show(match, seat, unseen)
    winners = " and ".join(f"seat {each}" for each in match.result.winners)
    console.print(f"The game is over. Won by {winners or 'nobody'}.", style="bold")


def _show(match: Match[Any], seat: int | None, unseen: list[Events]) -> None:
    for event in (event for events in unseen for event in events.seen_by(seat)):
        console.print("· " + describe_move(msgspec.to_builtins(event, enc_hook=for_display)))
    unseen.clear()
    console.print(_drawn(match.view(seat)))


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        shown = {name: each for name, each in value.items() if each not in (0, None, [], (), {})}
        return "(" + ", ".join(f"{name} {_inline(each)}" for name, each in shown.items()) + ")"
    if isinstance(value, list | tuple):
        return "  ".join(map(_inline, value))
    return "·" if value is None else str(value)


def _drawn(value: Any, depth: int = 0) -> Table | str:
    """Two levels as a table, and the rest in line. Long items get the numbers that moves use."""
    if isinstance(value, list | tuple) and any(len(_inline(each)) > 4 for each in value):
        value = dict(enumerate(value))
    kinds = {*map(type, value.values())} if isinstance(value, dict) else None
    if kinds is None or (depth and kinds == {int}) or (depth > 1 and kinds != {str}):
        return _inline(value)
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim")
    for name, each in value.items():
        grid.add_row(words(name), _drawn(each, depth + 1))
    return grid


def _turn(match: Match[Any], seat: int) -> tuple[Match[Any], Events]:
    requests = match.requests(seat)
    kinds = [kind for request in requests for kind in request.moves]
    kinds += [kind for each in handlers_of(match.game, seat) for kind in each.moves]
    # A bare field is quicker than a menu, and a number in it must not be taken for the menu's.
    is_bare = len(kinds) <= 2 and len(fields_of(kinds[0])) == 1
    menu = [] if is_bare else match.legal(seat)[:_MOST_SHOWN]
    for number, move in enumerate(menu, start=1):
        console.print(f"  {number:>2}. {describe_move(msgspec.to_builtins(move))}")
    if is_bare and (values := [astuple(m)[0] for m in match.legal(seat) if type(m) is kinds[0]]):
        console.print(f"Legal: {_inline(msgspec.to_builtins(values))}", style="dim")
    forms = [" ".join([tag_of(kind), *(f.name.upper() for f in fields_of(kind))]) for kind in kinds]
    console.print("Moves: " + " | ".join(forms), style="dim")
    while True:
        prompt = f"Seat {seat}" if len(match.seats) > 1 else "You"
        if requests and (deadline := requests[0].deadline):
            prompt += f", {max((deadline - datetime.now(UTC)).total_seconds(), 0):.0f} s left"
        typed = console.input(f"{prompt}> ").strip()
        try:
            return match.apply(seat, _read_move(typed, kinds, menu), datetime.now(UTC))
        except IllegalMove as refusal:
            console.print(refusal.message, style="red")
            if match.deadline and match.deadline < datetime.now(UTC):
                return match.tick(datetime.now(UTC))


def _read_move(typed: str, kinds: list[type[Move]], menu: list[Move]) -> Any:
    if typed in map(str, range(1, len(menu) + 1)):
        return menu[int(typed) - 1]
    if typed.startswith("{"):
        try:
            return msgspec.json.decode(typed)
        except msgspec.DecodeError as error:
            raise IllegalMove("unknown_move", f"{error}.") from None
    first, _, rest = typed.partition(" ")
    named = [kind for kind in kinds if tag_of(kind) == first.lower()]
    kind, rest = (named[0], rest) if named else (kinds[0], typed)
    names = [field.name for field in fields_of(kind)]
    values = rest.split(maxsplit=len(names) - 1)
    return {"type": tag_of(kind), **read_fields(kind, zip(names, values, strict=False))}
