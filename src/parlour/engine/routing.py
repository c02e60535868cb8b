"""Who may do what: the waits and any-time handlers that are open to a seat."""

from typing import TYPE_CHECKING, Any

from parlour.engine.anytime import Anytime
from parlour.engine.errors import IllegalMove
from parlour.engine.legality import Offer
from parlour.engine.messages import HOST, Move, menu_of, tag_of
from parlour.flows.runtime import Frame
from parlour.flows.tree import TRUNK, Path

if TYPE_CHECKING:
    from parlour.engine.run import Run

Route = tuple[Path | Anytime[Any], Offer, type[Move]]


def asked(run: "Run", seat: int) -> list[tuple[Path, Frame]]:
    strands = run.tree.strands
    if len(strands) == 1 and (trunk := strands.get(TRUNK)):
        return [(TRUNK, trunk)] if seat in trunk.request.seats else []
    strands_of_seat = run.tree.unusual_strands((seat,))
    return [(path, each) for path, each in strands_of_seat if seat in each.request.seats]


def offer_at(run: "Run", strand: Frame, seat: int) -> Offer:
    values = run.tree.values(strand) if strand.portable else strand.values
    offer: Offer = strand.site.deferred(*values)
    if strand.request.kind != "one":
        offer.whom = seat
    return offer


def handlers_for(run: "Run", seat: int) -> list[Anytime[Any]]:
    if run.result is None and (seat == HOST or seat in run.seats):
        return run.game._anytime_for(seat)
    return []


def legal_moves(run: "Run", seat: int, samples: bool) -> list[Move]:
    trunk = run.tree.strands.get(TRUNK)
    if trunk is not None and seat in trunk.request.seats:
        moves = offer_at(run, trunk, seat).legal(samples)
    else:
        moves = []
        for _, strand in asked(run, seat):
            moves += offer_at(run, strand, seat).legal(samples)
    return moves + _legal_anytime(run, seat, samples) if run.game.anytime else moves


def describe(run: "Run", seat: int, requests: list[dict[str, Any]]) -> list[Move]:
    moves = []
    for index, (_, strand) in enumerate(asked(run, seat)):
        offer, request = offer_at(run, strand, seat), requests[index]
        request["name"], request["moves"] = strand.site.name, [*menu_of(offer.moves).by_tag]
        moves += offer.legal()
    return moves + _legal_anytime(run, seat, False) if run.game.anytime else moves


def _legal_anytime(run: "Run", seat: int, samples: bool) -> list[Move]:
    offers = [handler._offer(run.tree.root, seat) for handler in handlers_for(run, seat)]
    listed = [each for each in offers if each.options or (samples and each.sample)]
    return [move for offer in listed for move in offer.legal(samples)]


def route_of(run: "Run", seat: int, move: object) -> Route | None:
    """The wait, or else the any-time handler, that takes moves of this type from this seat."""
    for path, strand in asked(run, seat):
        offer = offer_at(run, strand, seat)
        if kind := menu_of(offer.moves).type_of(move):
            return path, offer, kind
    for handler in handlers_for(run, seat):
        if kind := menu_of(handler.moves).type_of(move):
            return handler, handler._offer(run.tree.root, seat), kind
    return None


def why_unrouted(run: "Run", seat: int, move: object) -> IllegalMove:
    if run.result is not None:
        return IllegalMove("game_over", "The game is over.")
    kinds = [kind for _, strand in asked(run, seat) for kind in offer_at(run, strand, seat).kinds]
    anytime = [kind for handler in handlers_for(run, seat) for kind in handler.moves]
    if not kinds and (not anytime or run.game._menu.type_of(move)):
        return IllegalMove("not_your_turn", "It is not your turn.")
    expected = ", ".join(map(tag_of, (*kinds, *anytime)))
    return IllegalMove("unknown_move", f"A move here has one of these types: {expected}.")
