"""What one seat may do at one wait. Moves, lists of moves, bots and forms all come through here."""

from collections.abc import Callable, Iterable
from typing import Any

from parlour.engine.errors import IllegalMove
from parlour.engine.messages import Move, MoveTypes, move_types
from parlour.flows.errors import FlowError


class Offer:
    """A wait's move types and lambdas, for one seat."""

    __slots__ = ("_given", "_seat", "moves")

    def __init__(self, given: dict[str, Any], seat: int | None) -> None:
        """`seat` is passed on to the lambdas. It is None where they know it already."""
        self.moves: MoveTypes = move_types(given["moves"])
        self._given = given
        self._seat = seat

    def judge(self, move: Move) -> None:
        """Raises `IllegalMove` unless the move is legal."""
        check = self._given.get("check")
        if check is not None:
            if refusal := self._refusal(check, move):
                raise refusal
        elif self._given.get("options") is not None and move not in self._listed("options"):
            raise _not_allowed()

    def legal(self, samples: bool = False) -> list[Move]:
        candidates = list(self._listed("options"))
        check = self._given.get("check")
        if self._given.get("options") is None:
            candidates = [kind() for kind in self.moves if not kind.__struct_fields__]
        if samples and (check is not None or self._given.get("options") is None):
            candidates += self._listed("sample")
        if check is None:
            return candidates
        return [move for move in candidates if self._refusal(check, move) is None]

    def _listed(self, which: str) -> Iterable[Move]:
        listing = self._given.get(which)
        try:
            moves: list[Move] = list(self._call(listing) if callable(listing) else listing or ())
        except IllegalMove as refusal:
            raise FlowError(f"`{which}` lists moves; only `check` refuses one.") from refusal
        return moves

    def _refusal(self, check: Callable[..., Any], move: Move) -> IllegalMove | None:
        try:
            verdict = self._call(check, move)
        except IllegalMove as refusal:
            return refusal
        if verdict is None or verdict is True:
            return None
        match verdict:
            case False:
                return _not_allowed()
            case str(code) | (str(code),) if code:
                return IllegalMove(code)
            case (str(code), str(message)):
                return IllegalMove(code, message)
            case IllegalMove():
                return verdict
        raise FlowError(
            f"{_place_of(check)}`check` returned {type(verdict).__name__}. "
            "Return True or None to accept a move, "
            'and False or ("code", "A sentence.") to refuse it.'
        )

    def _call(self, function: Callable[..., Any], *args: Move) -> Any:
        if self._seat is None or _parameter_count(function) == len(args):
            return function(*args)
        return function(self._seat, *args)


def _parameter_count(function: Callable[..., Any]) -> int | None:
    """Lets a lambda that has no use for the seat leave it out."""
    code = getattr(function, "__code__", None)
    return None if code is None else code.co_argcount - hasattr(function, "__self__")


def _place_of(function: Callable[..., Any]) -> str:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return "" if code is None else f"{code.co_filename}:{code.co_firstlineno}: "


def _not_allowed() -> IllegalMove:
    return IllegalMove("not_allowed", "That move is not allowed now.")
