"""Holds what is stored against the clients' notes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from faults import quiz, small_games
from faults.endings import judge_endings, read_endings
from faults.holdem import holdem
from faults.notes import Hop, Json, Notes
from parlour import Game
from parlour.engine.rules.finding import working_games
from parlour.hall.audit import audit_hall
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.store.database import Query, Sql, SqlRows


@dataclass
class Stored:
    matches: SqlRows
    seats: SqlRows
    moves: SqlRows
    players: SqlRows
    ledger: SqlRows


def _read() -> Query[Stored]:
    return Stored(
        (yield Sql("SELECT id, seq, game FROM matches")),
        (yield Sql("SELECT match_id, seat, holder, is_player FROM seats")),
        (
            yield Sql(
                "SELECT match_id, seat, move_key, body FROM log WHERE kind IN ('move', 'undo')"
                " ORDER BY match_id, revision"
            )
        ),
        (yield Sql("SELECT id, chips FROM players")),
        (yield Sql("SELECT match_id, account, amount, reason FROM ledger")),
    )


async def examine(
    db: str, notes: Notes, games: Iterable[Game[Any]] = ()
) -> tuple[list[str], Counter[str]]:
    """Gives the problems, and counts of what was examined."""
    games = games or [*working_games().values(), holdem]
    async with Hall.open(Settings(db=db), games, serving=False, create=False) as hall:
        stored = await hall.database.read(_read())
        endings = await hall.database.read(read_endings())
        quiz_steps = await hall.database.read(quiz.read_steps())
        audit = await audit_hall(hall)
    counts: Counter[str] = Counter()
    problems = [
        *_keyed_moves(stored, notes),
        *_hops(stored, notes),
        *_matches(stored, notes),
        *_chips(stored, notes),
        *judge_endings(endings, notes, hall.games, counts),
        *quiz.judge_scores(quiz_steps, endings, notes, counts),
        *audit.faults,
        *audit.notes,
        *notes.surprises,
    ]
    payouts = sum(reason == "payout" and amount > 0 for _, _, amount, reason in stored.ledger)
    cashed = sum(reason == "cash_out" and amount > 0 for _, _, amount, reason in stored.ledger)
    undos = sum(body is None for *_, body in stored.moves)
    counts.update({"matches replayed": audit.matches, "payouts": payouts})
    return problems, counts + Counter({"cash-outs": cashed, "undos": undos})


def _keyed_moves(stored: Stored, notes: Notes) -> Iterator[str]:
    """Every key was sent until it was answered, so the two lists must be the very same."""
    # In the small games a stand-in may move for a person, and its moves have no keys.
    plain = {match_id for match_id, _, game in stored.matches if game not in small_games.GAMES}
    people = {(m, seat) for m, seat, _, is_player in stored.seats if is_player and m in plain}
    made = Counter(
        (match_id, seat, key, _canonical(json.loads(body or "null")))
        for match_id, seat, key, body in stored.moves
        if key is not None or (match_id, seat) in people
    )
    told = Counter((m.match_id, m.seat, m.key, _canonical(m.move)) for m in notes.acknowledged)
    for match_id, _, _, move in told - made:
        yield f"Lost: {move} was acknowledged in match {match_id}, and is not stored."
    for match_id, _, _, move in made - told:
        yield f"Extra: {move} is stored in match {match_id} more often than it was acknowledged."


def _canonical(move: Json | None) -> str:
    return json.dumps(move, sort_keys=True)


def _hops(stored: Stored, notes: Notes) -> Iterator[str]:
    places = {holder: (match_id, seat) for match_id, seat, holder, _ in stored.seats}
    made = defaultdict(list)
    for match_id, seat, _, body in stored.moves:
        made[match_id, seat].append(json.loads(body or "null"))
    for racer, hops in notes.hops.items():
        if racer not in places:
            yield f"Lost: racer {racer} was let in, and has no seat."
        elif not could_have_made(hops, made[places[racer]]):
            yield f"Lost or extra: the stored moves of racer {racer} are not those that it made."


def could_have_made(hops: list[Hop], stored: list[Json]) -> bool:
    """Whether `stored` is each acknowledged hop in order, and at most the unanswered besides."""
    answered = iter(stored)
    sure = Counter(_canonical(hop.move) for hop in hops if hop.acknowledged)
    unsure = Counter(_canonical(hop.move) for hop in hops if not hop.acknowledged)
    # An unanswered hop may land after later ones, so only the acknowledged have an order.
    in_order = all(hop.move in answered for hop in hops if hop.acknowledged)
    return in_order and Counter(map(_canonical, stored)) <= sure + unsure


def _matches(stored: Stored, notes: Notes) -> Iterator[str]:
    rows = {row[0]: row[1] for row in stored.matches}
    for match_id, shown in notes.furthest.items():
        if match_id not in rows:
            yield f"Lost: match {match_id} was shown, and is not stored."
        elif (seq := rows[match_id]) < shown:
            yield f"Lost: match {match_id} was shown at step {shown}, and is stored at {seq}."


def _chips(stored: Stored, notes: Notes) -> Iterator[str]:
    if total := sum(amount for _, _, amount, _ in stored.ledger):
        yield f"The ledger sums to {total}."
    held = {row[0]: row[1] for row in stored.players}
    for circle, chips in notes.circles.items():
        if (total := sum(held[player] for player in circle)) != chips:
            yield f"Players who brought {chips} chips to cash tables went home with {total}."
    for player, chips in notes.chips.items():
        if held.get(player) != chips:
            yield f"Player {player} counted {chips} chips, and holds {held.get(player)}."
