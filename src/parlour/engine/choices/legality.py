"""What one seat may do at one wait. Moves, lists of moves, bots and forms all come through here."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import filterfalse, islice
from typing import Any

from msgspec import Struct

from parlour.engine.choices.amounts import Amounts
from parlour.engine.choices.listing import OpenChoice, by_type_alone, domains_that_fit, is_open
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.messages import Move, MoveTypes, menu_of, parse_move
from parlour.engine.rules.text import Text
from parlour.flows.errors import FlowError

Verdict = bool | str | tuple[str, str] | None
"""A `Verdict` is what a `check` returns.

`True` or `None` accepts the move. `False`, a code, or `(code, sentence)` refuses it.
"""

ByType = Mapping[Any, Callable[..., Verdict]]
"""A `check` for each type of move, as in `{Say: function}`."""


class TooMany(Exception):
    """A list of moves has passed the limit that its caller set."""


class Offer(Struct, gc=False):
    """What one wait offers to one seat: its types of move, and the author's functions for them."""

    moves: Any
    """As the author wrote them."""
    options: Any
    check: Callable[..., Any] | ByType | None
    sample: Any
    unless: Callable[[], object] | None = None
    prechecked: bool = False
    """Whether the author vouches that `check` accepts all that `options` lists."""
    whom: int | None = None
    """The seat, to pass on to the lambdas. None where they know it already."""
    domains: frozenset[type] = frozenset()
    """The ways in which the game leaves a field open, at any wait."""

    @property
    def kinds(self) -> MoveTypes:
        return menu_of(self.moves).kinds

    def judge(self, move: Move) -> Move:
        """Gives the move as the rules should get it, or raises `IllegalMove` if it is not legal."""
        fitted = self._fitted_to_a_choice(move) if self.domains else None
        move, check = fitted or move, self.check
        if check is not None and (callable(check) or (check := self.check_for(type(move)))):
            if self.domains and fitted is None and self._lacks_its_limits(move):
                raise self._reason_against(move, check)
            verdict = self._for_seat(check, 1)(move)
            if verdict is not True and verdict is not None:
                raise _refusal(check, verdict)
        elif self.options is not None and fitted is None:
            listed = self.listed(self.options)
            if move not in listed and not self._is_among(move, listed):
                raise _not_allowed()
        return move

    def _lacks_its_limits(self, move: Move) -> bool:
        """Whether a move is not listed, though `options` may leave its type open at other times.

        Its `check` may rely on those limits, so it must not be the only judge.
        """
        domains = self.domains & domains_that_fit(type(move))
        if self.options is None or not domains:
            return False
        if Amounts not in domains and (
            callable(self.check) or type(move) in map(type, self.listed(self.sample))
        ):
            return False
        listed = self.listed(self.options)
        return move not in listed and not self._is_among(move, listed)

    def _reason_against(self, move: Move, check: Callable[..., Any]) -> IllegalMove:
        """The `check` may have a better sentence for a move that is refused in any case."""
        try:
            verdict = self._for_seat(check, 1)(move)
        except IllegalMove as refusal:
            return refusal
        except Exception:  # It was written for moves that are within the limits.
            return _not_allowed()
        return _not_allowed() if verdict is True or verdict is None else _refusal(check, verdict)

    def check_for(self, kind: type[Move]) -> Callable[..., Any] | None:
        """The author's function that judges moves of this type, if there is one."""
        if self.check is None or callable(self.check):
            return self.check
        if not isinstance(self.check, Mapping) or not all(map(callable, self.check.values())):
            raise FlowError("`check` is a function, or one for each type, as in {Say: function}.")
        by_kind = {each: check for key, check in self.check.items() for each in menu_of(key).kinds}
        return next((by_kind[each] for each in kind.__mro__ if each in by_kind), None)

    def _whole_check(self) -> Callable[[Move], object] | None:
        """One function of any move, which accepts the types that `check` leaves out."""
        if self.check is None or callable(self.check):
            return self.check and self._for_seat(self.check, 1)
        checks = {kind: check for kind in self.kinds if (check := self.check_for(kind))}
        for_seat = {kind: self._for_seat(check, 1) for kind, check in checks.items()}

        def by_type(move: Move) -> object:
            verdict = for_seat[type(move)](move) if type(move) in checks else None
            is_accepted = verdict is True or verdict is None
            return is_accepted or _refusal(checks[type(move)], verdict)

        return by_type

    def _fitted_to_a_choice(self, move: Move) -> Move | None:
        """Gives the move, filled in, if its type is left open. Bounds hold, `check` or not."""
        listed = self.listed(self.options)
        choices = [
            OpenChoice.of(each) for each in listed if type(each) is type(move) and is_open(each)
        ]
        reasons = []
        for choice in choices:
            if choice.is_like(move):
                if (reason := choice.refusal(move)) is None:
                    return choice.completed(move)
                reasons.append(reason)
        if choices and not self._is_among(move, listed):
            raise _not_allowed(*reasons[:1])
        return move if choices else None

    def _is_among(self, move: Move, listed: list[Move]) -> bool:
        return move in (self._as_if_sent(each) for each in listed if not is_open(each))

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

    def legal(self, samples: bool = False, most: int | None = None) -> list[Move]:
        """Whole moves, each of which would be accepted.

        It raises `TooMany` as soon as they, or those in `options`, are more than `most`.
        """
        needs_no_check = self.check is None or (self.prechecked and not samples)
        if needs_no_check and self.options is not None and not self.domains:
            return self.listed(self.options, most)
        check = self._whole_check()
        if self.options is None:
            legal = _spelt_out(filter(None, map(by_type_alone, self.kinds)), check, most)
        elif self.domains:
            legal = _spelt_out(self.listed(self.options, most), check, most)
        else:
            legal = _accepted(check, self.listed(self.options, most))
        if samples and self.sample is not None and (check or self.options is None):
            examples = self.listed(self.sample)
            if self.options is not None:
                examples = [each for each in examples if self.check_for(type(each))]
            legal += filterfalse([*legal].__contains__, _spelt_out(examples, check))
        return legal

    def choices(self) -> list[OpenChoice]:
        """The listed moves that have a field left open, and at least one way to fill it."""
        choices = map(OpenChoice.of, filter(is_open, self.listed(self.options)))
        return [each for each in choices if not each.is_empty]

    def whole_and_open(self) -> tuple[list[Move], list[OpenChoice]]:
        """As `legal`, but the open moves are set apart, neither spelt out nor checked."""
        if self.options is None:
            by_type = [*filter(None, map(by_type_alone, self.kinds))]
            whole = [move for each in by_type for move in each.every() or ()]
            return self.sifted(whole), [each for each in by_type if each.every() is None]
        if not self.domains:
            return self.legal(), []
        return self.sifted([*filterfalse(is_open, self.listed(self.options))]), self.choices()

    def sifted(self, moves: list[Move]) -> list[Move]:
        """Those that `check` accepts."""
        return _accepted(self._whole_check(), moves)

    def lists_every_move(self) -> bool:
        """Whether `legal` tries all that `options`, or else the types, stand for."""
        choices = [*map(by_type_alone, self.kinds)] if self.options is None else self.choices()
        return all(each is not None and each.every() is not None for each in choices)

    def listed(self, listing: Any, most: int | None = None) -> list[Move]:
        """What `options` or `sample` gives, in a list of the caller's own."""
        try:
            if not callable(listing):
                moves = listing or ()
            elif (
                moves := (listing if self.whom is None else self._for_seat(listing, 0))()
            ) is None:
                raise FlowError(f"{_place_of(listing)}`{self._name_of(listing)}` returned no list.")
            if most is None:
                return [*moves] if moves else []
            listed = [*islice(moves or (), most + 1)]
        except IllegalMove as refusal:
            problem = f"`{self._name_of(listing)}` lists moves; only `check` refuses one."
            raise FlowError(problem) from refusal
        if len(listed) > most:
            raise TooMany
        return listed

    def _name_of(self, listing: object) -> str:
        return "options" if listing is self.options else "sample"

    def _for_seat(self, function: Callable[..., Any], arguments: int) -> Callable[..., Any]:
        if self.whom is None or parameter_count(function) == arguments:
            return function
        return partial(function, self.whom)


def _accepted(check: Callable[[Move], object] | None, moves: list[Move]) -> list[Move]:
    if check is None:
        return moves
    accepted = []
    for move in moves:
        try:
            verdict = check(move)
        except IllegalMove:
            continue
        if verdict is True or verdict is None:
            accepted.append(move)
        else:
            _refusal(check, verdict)
    return accepted


def _spelt_out(
    listed: Iterable[Move | OpenChoice],
    check: Callable[[Move], object] | None,
    most: int | None = None,
) -> list[Move]:
    """The whole moves that pass `check`, of a list in which some may be open."""
    sift, moves = partial(_accepted, check), []
    for each in listed:
        if isinstance(each, OpenChoice):
            moves += each.listed(sift)
        else:
            moves += OpenChoice.of(each).listed(sift) if is_open(each) else sift([each])
        if most is not None and len(moves) > most:
            raise TooMany
    return moves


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


def parameter_count(function: Callable[..., Any]) -> int | None:
    """Lets a lambda that has no use for the seat leave it out."""
    code = getattr(function, "__code__", None)
    if code is None:
        return None
    with_defaults = len(getattr(function, "__defaults__", None) or ())
    return int(code.co_argcount - with_defaults - hasattr(function, "__self__"))


def _place_of(function: Callable[..., Any]) -> str:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return "" if code is None else f"{code.co_filename}:{code.co_firstlineno}: "


def _not_allowed(reason: str | None = None) -> IllegalMove:
    return IllegalMove("not_allowed", reason or Text("That move is not allowed now."))
