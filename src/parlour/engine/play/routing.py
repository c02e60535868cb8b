"""Who may do what: the waits and any-time handlers that are open to a seat."""

from typing import Any

from parlour.engine.choices.legality import Offer, TooMany
from parlour.engine.play.display import with_texts_apart
from parlour.engine.play.limits import too_many_moves
from parlour.engine.play.pending import Request
from parlour.engine.play.run import Rules, Run
from parlour.engine.rules.anytime import Anytime
from parlour.engine.rules.declared import WHY_NO_TEXT
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.messages import HOST, Move, MoveTypes, menu_of, tag_of, type_among
from parlour.engine.rules.text import Text
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.tree import TRUNK, Path

Target = Path | Anytime[Any]
Route = tuple[Target, Offer, type[Move]]


def offer_at(run: Run, strand: Frame, seat: int) -> Offer:
    offer: Offer = strand.site.deferred(run.tree.values(strand) if strand.frozen else strand.values)
    offer.domains = run.registry.domains
    if strand.request.kind != "one":
        offer.whom = seat
    return offer


def offer_of(run: Run, handler: Anytime[Any], seat: int) -> Offer:
    offer = handler._offer(run.tree.root, seat)
    offer.domains = run.registry.domains
    return offer


def request_at(run: Run, strand: Frame, seat: int) -> Request:
    kinds = offer_at(run, strand, seat).kinds
    request: Request = strand.request.request(seat, strand.site.name, kinds)
    return request


def handlers_of(game: Rules, seat: int) -> list[Anytime[Any]]:
    """The host has the host's handlers, and every seat the others."""
    return [each for each in game.anytime if each.host == (seat == HOST)]


def handlers_for(run: Run, seat: int) -> list[Anytime[Any]]:
    if run.result is None and (seat == HOST or seat in run.seats):
        return handlers_of(run.game, seat)
    return []


def _listing_handlers(run: Run, seat: int, samples: bool = False) -> list[Offer]:
    """An any-time move is listed only if its handler has a list."""
    offers = (offer_of(run, handler, seat) for handler in handlers_for(run, seat))
    return [each for each in offers if each.options or (samples and each.sample)]


def legal_moves(
    run: Run,
    seat: int,
    samples: bool = False,
    asked: list[tuple[Frame, Offer]] | None = None,
    most: int | None = None,
) -> list[Move]:
    """Also fills `asked` with the seat's waits, which spares making each offer twice.

    It raises `FlowError` as soon as there are more moves than `most`.
    """
    moves: list[Move] = []
    for _, strand in run.asking(seat):
        offer = offer_at(run, strand, seat)
        try:
            moves += offer.legal(samples, most and most - len(moves))
        except TooMany:
            raise too_many_moves(strand.site, most) from None
        if run.registry.has_texts:
            _refuse_texts(moves, strand.site)
        if asked is not None:
            asked.append((strand, offer))
    if run.game.anytime:
        for offer in _listing_handlers(run, seat, samples):
            try:
                moves += offer.legal(samples, most and most - len(moves))
            except TooMany:
                raise too_many_moves(name_of_handler(offer.kinds), most) from None
            if run.registry.has_texts:
                _refuse_texts(moves, name_of_handler(offer.kinds))
    return moves


def _refuse_texts(moves: list[Move], place: object) -> None:
    texts: list[Any] = []
    with_texts_apart(moves, texts)
    if texts:
        raise FlowError(f"{place}: a listed move holds a Text. {WHY_NO_TEXT}")


def turn_of(run: Run, seat: int) -> tuple[list[Request], list[Move]]:
    """Gives a seat's requests and its listed moves."""
    asked: list[tuple[Frame, Offer]] = []
    legal = legal_moves(run, seat, False, asked)
    return [at.request.request(seat, at.site.name, offer.kinds) for at, offer in asked], legal


def only_movers_moves(run: Run) -> list[Move]:
    """As `legal_moves` for `run.only_mover`, in as few calls as can be, for playouts."""
    trunk = run.tree.strands[TRUNK]
    offer: Offer = trunk.site.deferred(run.tree.values(trunk) if trunk.frozen else trunk.values)
    if run.registry.has_open_fields:
        offer.domains = run.registry.domains
    elif offer.check is None and offer.options is not None:
        return offer.listed(offer.options)
    return offer.legal()


def name_of_handler(moves: MoveTypes) -> str:
    return f"Anytime({' | '.join(kind.__name__ for kind in moves)})"


def open_choices(run: Run, seat: int) -> list[dict[str, Any]]:
    if not run.registry.has_open_fields:
        return []
    return [each.describe() for offer in offers_to(run, seat) for each in offer.choices()]


def offers_to(run: Run, seat: int) -> list[Offer]:
    """Those of the waits that ask a seat, and of the any-time handlers that list its moves."""
    offers = [offer_at(run, strand, seat) for _, strand in run.asking(seat)]
    return offers + _listing_handlers(run, seat) if run.game.anytime else offers


def route_of(run: Run, seat: int, move: object) -> Route | None:
    """The wait, or else the any-time handler, that takes moves of this type from this seat."""
    for path, strand in run.asking(seat):
        offer = offer_at(run, strand, seat)
        if kind := menu_of(offer.moves).type_of(move):
            return path, offer, kind
    for handler in handlers_for(run, seat):
        if kind := menu_of(handler.moves).type_of(move):
            return handler, offer_of(run, handler, seat), kind
    return None


def why_unrouted(run: Run, seat: int, move: object) -> IllegalMove:
    if run.result is not None:
        return IllegalMove("game_over", "The game is over.")
    kinds = [kind for _, strand in run.asking(seat) for kind in offer_at(run, strand, seat).kinds]
    anytime = [kind for handler in handlers_for(run, seat) for kind in handler.moves]
    if not kinds and (not anytime or type_among(run.game.moves, move)):
        return IllegalMove("not_your_turn", "It is not your turn.")
    expected = ", ".join(map(tag_of, (*kinds, *anytime)))
    return IllegalMove(
        "unknown_move", Text("A move here has one of these types: {types}.", types=expected)
    )
