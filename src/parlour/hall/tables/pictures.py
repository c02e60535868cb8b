"""A picture: all that one viewer is sent of an update, as the API shows a match."""

from collections.abc import Container
from typing import Any

from parlour.engine import HOST, SeatClock, turn_as_sent, watchdog, why_a_step_stands
from parlour.hall.tables import ending, marks
from parlour.hall.tables.claiming import claim_from
from parlour.hall.tables.updates import Update
from parlour.hall.tables.viewer import Viewer
from parlour.hall.time import to_datetime

Picture = dict[str, Any]

_FORMER_SHOWN = 12


def picture_of(update: Update, viewer: Viewer, connected: Container[str | None] = ()) -> Picture:
    """Refuses whoever may not watch. But a host, or a player who left, is told the bare facts."""
    if viewer.former is None or viewer.is_removed:
        viewer.require_following()
    picture = public_part(update, connected) | own_part(update, viewer)
    picture["view"] = update.view(viewer.seat) if viewer.may_watch else None
    return marks.withheld(picture, update.table, viewer)


def events_for(update: Update, viewer: Viewer) -> list[dict[str, Any]]:
    return update.events_for(viewer.seat) if update.events and viewer.may_watch else []


def public_part(update: Update, connected: Container[str | None]) -> Picture:
    """Gives the part that is the same for all viewers, before any marks are withheld."""
    table, terms = update.table, update.table.terms
    players = []
    for seat, each in sorted(table.seats.items()):
        is_here = each.holder in connected
        players.append({"seat": seat, "name": each.name, "bot": each.bot, "connected": is_here})
    public = {
        "id": table.id,
        "game": table.game_name,
        "status": table.status,
        "seq": table.seq,
        "now": to_datetime(update.wall()),
        "result": None,
        "seats": terms.seats if table.match is None else len(players),
        "players": players,
    }
    if table.result is not None:
        public["result"] = ending.announced_result(table)
        public["standings"] = [*ending.standings_at(table)]
    if terms.options or terms.stake or terms.clock or terms.private or terms.called_off:
        names = ("options", "stake", "clock", "private", "called_off")
        public |= {name: value for name in names if (value := getattr(terms, name))}
    if terms.time_bank or terms.practice or terms.quick:
        names_ = ("time_bank", "practice", "quick", "out_of_time")
        public |= {name: value for name in names_ if (value := getattr(terms, name))}
    if terms.maker is not None:
        public["host"] = terms.maker_name
    if terms.locked:
        public["locked"] = True
    if terms.code and table.free_seats > 0:
        public["code"] = terms.code
    if terms.former:
        public["former"] = [
            {"seat": each.seat, "name": each.name, "chips": each.chips}
            for each in terms.former[-_FORMER_SHOWN:]
        ]
    if table.game is not None and table.game.join is not None:
        public["free_seats"] = table.free_seats
    if terms.clock or terms.time_bank or terms.ratings or terms.away:
        for player, seat in zip(players, sorted(table.seats), strict=True):
            player |= _more_of_player(update, seat)
    return public


def _more_of_player(update: Update, seat: int) -> dict[str, Any]:
    table, terms = update.table, update.table.terms
    shown: dict[str, Any] = {"away": True} if seat in terms.away else {}
    if (holder := table.seats[seat].holder) in terms.ratings:
        shown["rating"] = terms.ratings[holder]
        if holder in terms.rating_changes:
            shown["rating_change"] = terms.rating_changes[holder]
    if table.match and (turns := table.turns) and (clock := turns.clocks.get(seat)):
        if clock.secret:
            clock = SeatClock(clock.kept, missed=clock.missed)
        ends = clock.deadline if table.status == "playing" else None
        shown["clock"] = {
            "left": clock.left(table.match.now).total_seconds(),
            "deadline": ends and ends + update.shift,
            "missed": clock.missed,
        }
    return shown


@watchdog.entry
def own_part(update: Update, viewer: Viewer) -> Picture:
    """Gives the rest of a picture, but for the view."""
    table, terms, seat = update.table, update.table.terms, viewer.seat
    own: Picture
    if table.match is None or table.status != "playing" or not viewer.may_watch:
        own = {"waiting": [], "legal": [], "choices": []}
    else:
        own = _play_for(update, seat)
    own["seat"] = seat
    own.setdefault("can_undo", False)
    if terms.rematch and seat is not None and table.offers_rematch_to(seat):
        own["rematch"] = terms.rematch
    return own | _for_the_host(update) if viewer.is_host else own


def _play_for(update: Update, seat: int | None) -> Picture:
    table, match = update.table, update.table.match
    assert match is not None
    if table.runaways:
        update.refuse_to_run_away_again(seat)
    held = None if seat is None else table.seats.get(seat)
    try:
        play = turn_as_sent(match, seat, update.shift, may_move=not (held and held.has_given_up))
    except BaseException as error:
        raise update.fault(error, seat) from None
    if seat is None:
        if match.game.join and (why := update.why_not_join()):
            play["cannot_join"] = why
    elif held and not held.bot:
        if match.game.undo:
            now = table.match_time(update.wall() - update.downtime)
            play["can_undo"] = match.can_undo(seat, now)
            if why := why_a_step_stands(match, seat):
                play["cannot_undo"] = why
        if table.has_bots and (since := claim_from(table, seat)):
            play["claim_from"] = since + update.shift
    return play


def _for_the_host(update: Update) -> Picture:
    table, match, terms = update.table, update.table.match, update.table.terms
    told: Picture = {"is_host": True}
    if terms.muted:
        told["muted"] = [{"speaker": each, "name": name} for each, name in terms.muted.items()]
    if match and match.game.hosted and table.status == "playing" and not table.is_staked:
        try:
            told["host_moves"], told["host_choices"] = match.legal(HOST), match.choices(HOST)
        except BaseException as error:
            raise update.fault(error, None) from None
    if terms.rematch and terms.maker_stands and terms.rematch_for != ():
        told["rematch"] = terms.rematch
    return told
