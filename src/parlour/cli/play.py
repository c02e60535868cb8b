"""Plays a game in the terminal, with no server and no database."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from itertools import zip_longest
from typing import Annotated, Any

import typer
from rich.console import Console

from parlour.bots import NoMove, UnknownBot, find_bot
from parlour.bots.ongoing import Pacing, company_of, openings
from parlour.cli.authoring import game_called, provided_house, stopping_runaways
from parlour.cli.common import GameArgument, fail, plain_errors
from parlour.cli.play_moves import MoveReader
from parlour.cli.play_views import ViewDrawer
from parlour.engine import (
    Events,
    Game,
    IllegalMove,
    IncompatibleSave,
    Match,
    Request,
    Standing,
    Step,
    handlers_of,
    standings_of,
)
from parlour.engine.tools import Position, drive
from parlour.fields import Field, fields_of, read_fields
from parlour.wording import Wording, duration

console = Console(markup=False, highlight=False, emoji=False)
_BOT_SECONDS = 1.0
_PASS = "-"
"""It is no word, since a game may have a move of any name."""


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
            rules = game_called(game)
            bots = [find_bot(name, rules) for name in bot or ()]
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
    wording = Wording({seat: f"Seat {seat}" for seat in match.seats}, match.game)
    unseen: list[Events] = []
    seat = people[0] if people else None
    pacing, have_spoken, last_typist = Pacing(), set[int](), -1
    _tell_the_teams(match)

    def propose(position: Position) -> Iterator[Step[datetime]]:
        nonlocal seat, last_typist
        match, waiting = position.match, position.match.waiting
        robots = [each for each in waiting if each.seat in bots]
        asked = [each.seat for each in waiting if each.seat not in bots]
        while True:
            for robot in sorted(robots, key=lambda each: pacing.made(match, each.seat)):
                yield from bots_step(match, robot)
            if not asked and (waiting or not (people and handlers_of(match.game, people[0]))):
                return
            # At an ongoing wait, the people take the keyboard in turn.
            in_turn = [n for n in asked if n > last_typist and openings(match, n)]
            seat = last_typist = (in_turn or asked or people)[0]
            _tell(seat, unseen, wording)
            have_spoken.clear()
            yield from _typed_steps(match, seat, wording)

    def bots_step(match: Match[Any], robot: Request) -> Iterator[Step[datetime]]:
        """At an ongoing wait that people share, a bot has one move for each of theirs."""
        if robot.ongoing and robot.seat in have_spoken and company_of(match, robot.seat, people):
            return
        with stopping_runaways(_BOT_SECONDS):
            move: Any = pacing.choose(
                bots[robot.seat], match, robot.seat, None, _BOT_SECONDS, people
            )
        if move is not None or not openings(match, robot.seat):
            if robot.ongoing:
                have_spoken.add(robot.seat)
            if not robot.secret:
                console.print(f"Seat {robot.seat}, a bot, has moved.", style="dim")
            yield Step("move", datetime.now(UTC), robot.seat, move)

    def take(position: Position, step: Step[datetime]) -> Position | None:
        with nullcontext() if step.seat in bots else _refusal_shown(), stopping_runaways():
            after = position.after(step)
            if step.mover in people:
                pacing.a_person_moved()
            return after
        return None

    for position in drive(Position(match, events, match.now), propose, take):
        match = position.match
        unseen.append(position.events)
    if match.result is None:
        fail(f"{match.game.title} is waiting for something that a terminal cannot give.")
    _tell(seat, unseen, wording)
    console.print(ViewDrawer(wording).drawn(match.view(seat)))
    names = {n: f"seat {n}" for n in range(match.next_seat)}
    _tell_the_end(standings_of(match.result, names, None, match.teams), wording)


def _tell_the_teams(match: Match[Any]) -> None:
    roles = match.game.teams.roles if match.game.teams else ()
    for name, seats in match.teams.items():
        members = (
            f"seat {n} ({role})" if role else f"seat {n}" for n, role in zip_longest(seats, roles)
        )
        console.print(f"{name}: {', '.join(members)}")


def _tell_the_end(standings: list[Standing], wording: Wording) -> None:
    if scored := [each for each in standings if each.score is not None]:
        told = ", ".join(f"{each.name} has {wording.value(each.score)}" for each in scored)
        console.print(f"Final scores: {told}.")
    if len({each.place for each in standings}) > 2:
        places = dict.fromkeys(f"{x.place}. {x.team or x.name}" for x in standings)
        console.print(f"Places: {', '.join(places)}.")
    winners = " and ".join(dict.fromkeys(x.team or x.name for x in standings if x.outcome == "won"))
    console.print(f"The game is over. Won by {winners or 'nobody'}.", style="bold")


def _tell(seat: int | None, unseen: list[Events], wording: Wording) -> None:
    for event in (event for events in unseen for event in events.seen_by(seat)):
        console.print("· " + wording.sentence(event))
    unseen.clear()


def _typed_steps(match: Match[Any], seat: int, wording: Wording) -> Iterator[Step[datetime]]:
    """Shows a seat its turn, and yields each step that it types, until one is accepted.

    It stops if the seat lets its chance at an ongoing wait go by.
    """
    requests, reader = match.requests(seat), MoveReader(match, seat, wording, console)
    drawer = ViewDrawer(wording, reader.numbers)
    console.print(drawer.drawn(match.view(seat)))
    for request in requests:
        if request.prompt:
            console.print(request.prompt[0].upper() + request.prompt[1:], style="bold")
        if request.data is not None:
            console.print(drawer.drawn(request.data))
    reader.show()
    if match.can_undo(seat):
        console.print("Type undo to take your last step back.", style="dim")
    if may_pass := bool(openings(match, seat)):
        console.print(f"Type {_PASS} to let the others move.", style="dim")
    while True:
        prompt = f"Seat {seat}" if len(match.seats) > 1 else "You"
        if requests and (deadline := requests[0].deadline):
            left = max((deadline - datetime.now(UTC)).total_seconds(), 0)
            prompt += f", {duration(left)} left" if left >= 60 else f", {left:.0f} s left"
        with _refusal_shown():
            typed = console.input(f"{prompt}> ").strip()
            if may_pass and typed == _PASS:
                if match.deadline and match.deadline < datetime.now(UTC):
                    yield Step("tick", datetime.now(UTC))
                return
            is_undo = typed.lower() == "undo" and match.game.undo
            move = None if is_undo else reader.read(typed)
            yield Step("undo" if is_undo else "move", datetime.now(UTC), seat, move)
        if match.deadline and match.deadline < datetime.now(UTC):
            yield Step("tick", datetime.now(UTC))


@contextmanager
def _refusal_shown() -> Iterator[None]:
    try:
        yield
    except IllegalMove as refusal:
        console.print(refusal.message, style="red")
