"""Moves that are legal whatever the flow is waiting for."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from parlour.engine.choices.legality import Offer, Verdict
from parlour.engine.rules.chips import Result
from parlour.engine.rules.messages import Move, menu_of

if TYPE_CHECKING:
    from typing_extensions import TypeForm

S = TypeVar("S")
M = TypeVar("M", bound=Move)


class Anytime(Generic[S]):
    """`handler(state, seat, move)` makes the move. If it returns a `Result`, the match ends.

    To wake the flow, it changes what the flow's `until` is watching. With `host`, the move is the
    host's and no seat's. It is among a seat's `legal` moves only if it has `options`.
    """

    def __init__(
        self,
        moves: "TypeForm[M]",
        handler: Callable[[S, int, M], Result | None],
        *,
        options: Callable[[S, int], Iterable[M]] | None = None,
        check: Callable[[S, int, M], Verdict] | None = None,
        sample: Callable[[S, int], Iterable[M]] | None = None,
        host: bool = False,
    ) -> None:
        self.moves = menu_of(moves).kinds
        self.handler: Callable[[S, int, Any], Result | None] = handler
        self.host, self.has_options = host, options is not None
        self._lambdas: tuple[Any, ...] = options, check, sample

    def _offer(self, state: S, seat: int) -> Offer:
        options, check, sample = (each and partial(each, state, seat) for each in self._lambdas)
        return Offer(self.moves, options, check, sample)
