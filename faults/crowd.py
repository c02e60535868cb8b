"""All the clients at once."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from faults import escape, quiz, race, tables
from faults.client import Client, Surprise
from faults.notes import Notes

GAMES = {"hangman", "trivia", "tictactoe", "splendor", "holdem", "escape", "hopper", "quiz"}
_PARTS = (
    tables.hangman,
    tables.trivia,
    tables.trivia_left_to_the_clock,
    tables.tictactoe,
    tables.splendor,
    tables.holdem,
    escape.escape,
    quiz.quiz,
    race.race,
    race.race,
)
_SECONDS_TO_FINISH = 90


@asynccontextmanager
async def playing(url: str, pace: float, crowds: int = 1) -> AsyncIterator[Notes]:
    """Plays every game meanwhile. On leaving, each client gets its answer and ends its match."""
    notes = Notes()
    clients = [(Client(url, notes, pace), part) for part in _PARTS * crowds]
    tasks = [asyncio.create_task(_keep_playing(*each)) for each in clients]
    try:
        yield notes
        for client, _ in clients:
            client.stopping = True
        done, stuck = await asyncio.wait(tasks, timeout=_SECONDS_TO_FINISH)
        for task in done:
            task.result()
        if stuck:
            notes.surprises.append(f"{len(stuck)} clients never got their last answer.")
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def every_game_moves(notes: Notes, seconds: float = 60) -> None:
    """Waits until each game has had one more move."""
    before = notes.moves.copy()
    try:
        async with asyncio.timeout(seconds):
            while GAMES - (notes.moves - before).keys():
                await notes.next_move()
    except TimeoutError:
        idle = ", ".join(sorted(GAMES - (notes.moves - before).keys()))
        notes.surprises.append(f"For {seconds} seconds there was no move in {idle}.")


async def _keep_playing(client: Client, part: Callable[[Client], Awaitable[None]]) -> None:
    async with client.http:
        while not client.stopping:
            try:
                await part(client)
            except Surprise as surprise:
                client.notes.surprises.append(str(surprise))
                await client.back_off()
