"""What must hold of a simulation, beyond what the fault harness checks."""

import json
import sqlite3
from collections.abc import Iterator

from faults.simulation.callers import Diary
from faults.simulation.games import GAMES, LIMITS
from faults.simulation.nodes import SETTINGS
from faults.simulation.standstills import UNNOTICED
from faults.simulation.store import MOST_ATTEMPTS
from faults.simulation.world import World


def problems_in(world: World, diary: Diary, logged: list[str]) -> Iterator[str]:
    """It is called once every match has had ample time to end by its clock."""
    yield from _clocks(world)
    yield from _deadlines(world.store.reader)
    yield from _unfinished(world.store.reader, logged)
    yield from _floods(world)
    yield from _purses(world.store.reader)
    yield from _stakes(world.store.reader, diary)
    yield from _leavers(world.store.reader, diary)


def timeouts_in(stored: sqlite3.Connection) -> list[tuple[str, str, int]]:
    """Those that follow the step which asked. An undo, or a newcomer, starts no clock."""
    query = """
        SELECT id, game, tick.seq FROM matches
        JOIN log tick ON tick.match_id = id AND tick.kind = 'tick'
        JOIN log before ON before.match_id = id AND before.seq = tick.seq - 1
        WHERE game != 'holdem' AND before.kind IN ('start', 'move', 'tick')
    """
    return stored.execute(query).fetchall()


def _clocks(world: World) -> Iterator[str]:
    """In these games each step asks for a move, so a timeout comes a whole limit after one."""
    committed_at = world.store.committed_at
    for match_id, game, seq in timeouts_in(world.store.reader):
        asked, ended = committed_at[match_id, seq - 1], committed_at[match_id, seq]
        usable = ended - asked - world.standstills.owed(asked, ended)
        if usable < LIMITS[game] - UNNOTICED:
            yield (
                f"A clock lost time: match {match_id} gave {usable:.1f} s of {LIMITS[game]},"
                f" from {asked:.3f} s to {ended:.3f} s."
            )


def _deadlines(stored: sqlite3.Connection) -> Iterator[str]:
    query = """
        SELECT id, game, min(tick.at - before.at) FROM matches
        JOIN log tick ON tick.match_id = id AND tick.kind = 'tick'
        JOIN log before ON before.match_id = id AND before.seq = tick.seq - 1
        WHERE before.kind = 'move' AND game != 'holdem' GROUP BY id
    """
    for match_id, game, soonest in stored.execute(query):
        if soonest < LIMITS[game] * 1e6:
            yield f"A deadline of match {match_id} fired before it was due."
    query = """
        SELECT id, game, save, (SELECT count(*) FROM log WHERE match_id = id AND kind = 'tick')
        FROM matches WHERE game IN ('sound', 'faulty') AND save IS NOT NULL
    """
    for match_id, game, save, ticks in stored.execute(query):
        if ticks > (timeouts := next(g for g in GAMES if g.name == game).load(save).state.timeouts):
            yield f"Match {match_id} logged {ticks} deadlines, and had {timeouts}."


def _unfinished(stored: sqlite3.Connection, logged: list[str]) -> Iterator[str]:
    query = "SELECT id, game, status FROM matches WHERE status != 'done'"
    for match_id, game, status in stored.execute(query):
        is_told = any(f"Parked {game} match {match_id}" in line for line in logged)
        if game != "faulty":
            yield f"A deadline never fired: sound match {match_id} is still {status}."
        elif status != "parked" or not is_told:
            yield f"Stuck unseen: match {match_id} is {status}, with chips in it."


def _floods(world: World) -> Iterator[str]:
    for match_id, count in world.store.attempts.most_common(1):
        if count > MOST_ATTEMPTS:
            yield f"Match {match_id} was written, or tried, {count:,} times."


def _purses(stored: sqlite3.Connection) -> Iterator[str]:
    query = """
        SELECT id, chips, (SELECT total(payout - stake) FROM seats WHERE holder = id)
            + (SELECT total(payout - stake) FROM cash_outs WHERE holder = id)
        FROM players
    """
    for player_id, chips, net in stored.execute(query):
        if chips != SETTINGS.starting_chips + net:
            yield f"Player {player_id} won {net:.0f} chips in all, and holds {chips}."


def _stakes(stored: sqlite3.Connection, diary: Diary) -> Iterator[str]:
    query = "SELECT DISTINCT match_id, account FROM ledger WHERE reason = 'stake' AND amount < 0"
    for match_id, account in stored.execute(query):
        player_id = account.removeprefix("player:")
        if player_id != account and (match_id, player_id) not in diary.answered_with:
            yield f"A second stake: player {player_id} was never told of match {match_id}."


def _leavers(stored: sqlite3.Connection, diary: Diary) -> Iterator[str]:
    """The model of the standings is told who did not finish, so that much is checked here."""
    query = "SELECT count(*) FROM log WHERE match_id = ? AND seat = ? AND kind = 'timeout'"
    for match_id, terms in stored.execute("SELECT id, terms FROM matches WHERE game != 'faulty'"):
        terms = json.loads(terms)
        for line in terms.get("standings", ()):
            seat, why = line["seat"], line.get("left")
            gave_up = (match_id, seat) in diary.gave_up
            (timeouts,) = stored.execute(query, [match_id, seat]).fetchone()
            is_borne_out = {
                None: not gave_up,
                "resigned": gave_up,
                "out_of_time": "time_bank" in terms,
                "absent": timeouts >= 3 and not gave_up,
            }
            if not is_borne_out[why]:
                yield f"Seat {seat} of match {match_id} is wrongly said to have left as {why}."
