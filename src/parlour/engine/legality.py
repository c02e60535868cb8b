"""What one seat may do at one wait. Moves, lists of moves, bots and forms all come through here."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from parlour.engine.errors import IllegalMove
from parlour.engine.messages import Move, MoveTypes, menu_of, parse_move
from parlour.flows.errors import FlowError


class Offer(Struct):
    """A wait's move types and lambdas, for one seat."""

    moves: Any
    """As the author wrote them."""
    options: Any
    check: Callable[..., Any] | None
    sample: Any
    whom: int | None = None
    """The seat, to pass on to the lambdas. None where they know it already."""

    @property
    def kinds(self) -> MoveTypes:
        return menu_of(self.moves).kinds

    def judge(self, move: Move) -> None:
        """Raises `IllegalMove` unless the move is legal."""
        if self.check is not None:
            verdict = self._for_seat(self.check, 1)(move)
            if verdict is not True and verdict is not None:
                raise _refusal(self.check, verdict)
        elif self.options is not None:
            listed = self.listed(self.options)
            if move not in listed and move not in map(self._as_if_sent, listed):
                raise _not_allowed()

    def _as_if_sent(self, listed: Move) -> Move:
        """A listed move may hold a tuple where its type says list, and is the same move."""
        try:
            if type(listed) in self.kinds:
                return parse_move(type(listed), listed)
        except IllegalMove as refusal:
            raise FlowError("`options` lists a move whose fields do not fit its type.") from refusal
        expected = " or ".join(kind.__name__ for kind in self.kinds)
        place = _place_of(self.options)
        raise FlowError(f"{place}`options` lists {type(listed).__name__}, and not {expected}.")

    def legal(self, samples: bool = False) -> list[Move]:
        check, options = self.check, self.options
        if options is not None:
            candidates = self.listed(options)
        else:
            candidates = [kind() for kind in self.kinds if not kind.__struct_fields__]
        if samples and self.sample is not None and (check is not None or options is None):
            candidates += self.listed(self.sample)
        if check is None:
            return candidates
        legal, judge = [], self._for_seat(check, 1)
        for move in candidates:
            try:
                verdict = judge(move)
            except IllegalMove:
                continue
            if verdict is True or verdict is None:
                legal.append(move)
            else:
                _refusal(check, verdict)
        return legal

    def listed(self, listing: Any) -> list[Move]:
        """What `options` or `sample` gives, in a list of the caller's own."""
        try:
            if not callable(listing):
                return [*(listing or ())]
            moves = listing() if self.whom is None else self._for_seat(listing, 0)()
            if moves is None:
                raise FlowError(f"{_place_of(listing)}`{self._name_of(listing)}` returned no list.")
            return [*(moves or ())]
        except IllegalMove as refusal:
            problem = f"`{self._name_of(listing)}` lists moves; only `check` refuses one."
            raise FlowError(problem) from refusal

    def _name_of(self, listing: object) -> str:
        return "options" if listing is self.options else "sample"

    def _for_seat(self, function: Callable[..., Any], arguments: int) -> Callable[..., Any]:
        if self.whom is None or _parameter_count(function) == arguments:
            return function
        return partial(function, self.whom)


def _refusal(check: Callable[..., Any], verdict: object) -> IllegalMove:
    match verdict:
        case False | "":
            return _not_allowed()
        case str(code):
            return IllegalMove(code)
        case (str(code), str(message)):
            return IllegalMove(code, message)
        case IllegalMove():
            return verdict
    raise FlowError(
        f"{_place_of(check)}`check` returned {type(verdict).__name__}. Return True or None to "
        'accept a move, and False or ("code", "A sentence.") to refuse it.'
    )


def _parameter_count(function: Callable[..., Any]) -> int | None:
    """Lets a lambda that has no use for the seat leave it out."""
    code = getattr(function, "__code__", None)
    if code is None:
        return None
    with_defaults = len(getattr(function, "__defaults__", None) or ())
    return int(code.co_argcount - with_defaults - hasattr(function, "__self__"))


def _place_of(function: Callable[..., Any]) -> str:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return "" if code is None else f"{code.co_filename}:{code.co_firstlineno}: "


def _not_allowed() -> IllegalMove:
    return IllegalMove("not_allowed", "That move is not allowed now.")
