"""Moves that are legal whatever the flow is waiting for."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from parlour.engine.choices.legality import ByType, Offer, Verdict
from parlour.engine.rules.chips import Result
from parlour.engine.rules.messages import Move, menu_of

if TYPE_CHECKING:
    from typing_extensions import TypeForm

S = TypeVar("S")
M = TypeVar("M", bound=Move)


class Anytime(Generic[S]):
    """An `Anytime` declares moves that are legal whatever the flow is waiting for.

    Args:
        moves: A `Move` class, or several joined by `|`.
        handler: `handler(state, seat, move)` makes the move. It may end the match by returning a
            `Result`, or wake the flow by changing what an `until` watches.
        options: `options(state, seat)` lists the moves. Without it, `Match.legal` leaves them out.
        check: `check(state, seat, move)` judges a move, and returns a `Verdict`. A dict gives one
            for each type of move, as at a wait.
        sample: `sample(state, seat)` returns examples of moves that cannot be listed.
        host: Whether these are [the host's moves](parties.md), made under the seat number `HOST`.
    """

    def __init__(
        self,
        moves: "TypeForm[M]",
        handler: Callable[[S, int, M], Result | None],
        *,
        options: Callable[[S, int], Iterable[M]] | None = None,
        check: Callable[[S, int, M], Verdict] | ByType | None = None,
        sample: Callable[[S, int], Iterable[M]] | None = None,
        host: bool = False,
    ) -> None:
        self.moves = menu_of(moves).kinds
        self.handler: Callable[[S, int, Any], Result | None] = handler
        self.host, self.has_options = host, options is not None
        self._lambdas: tuple[Any, ...] = options, check, sample

    def _offer(self, state: S, seat: int) -> Offer:
        def given_the_seat(each: Any) -> Any:
            if isinstance(each, Mapping):
                return {kind: partial(check, state, seat) for kind, check in each.items()}
            return each and partial(each, state, seat)

        options, check, sample = map(given_the_seat, self._lambdas)
        return Offer(self.moves, options, check, sample)
