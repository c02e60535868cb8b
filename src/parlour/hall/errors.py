"""Refusals, and how a bug or an outage is logged."""

import logging
import time
import traceback

from parlour.engine import (
    READER,
    CannotShow,
    IllegalMove,
    IncompatibleSave,
    InvalidSetup,
    Runaway,
    Text,
)
from parlour.flows.errors import FlowError

LONGEST_KEY = 128

log = logging.getLogger("parlour")


class BrokenPlugin(Exception):
    """A plugin does not load, clashes or misuses its `House`. The message holds no secret."""


class Refused(Exception):
    """Raise `Refused` to turn a request down. When Parlour raises it, nothing has changed.

    Args:
        status: An HTTP status.
        code: A stable word for programs.
        detail: A sentence for people.
        retry_after: How many seconds the client should wait before it tries again.
    """

    def __init__(self, status: int, code: str, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.status = status
        """The sort of refusal, by HTTP's numbers, which every transport's users know."""
        self.code = code
        self.detail = detail
        self.retry_after = retry_after
        self._game: str | None = None
        """The game whose rules may have given the words, if that is known."""


def words_of(refusal: Refused) -> str:
    """Gives a refusal's `detail` in the present reader's language."""
    reader = READER.get()
    return (reader.within(refusal._game) if refusal._game else reader).look_up(refusal.detail)


def from_the_rules_of(game: str, refusal: Refused) -> Refused:
    """Notes whose translations have a refusal's words."""
    refusal._game = game
    return refusal


class _OfOneKind(Refused):
    """The hall says only what kind of refusal it makes. Each kind below has the edge's status."""

    def __init__(self, code: str, detail: str, retry_after: int | None = None) -> None:
        super().__init__(self.status, code, detail, retry_after)


class NotSignedIn(_OfOneKind):
    status = 401


class Forbidden(_OfOneKind):
    status = 403


class NotFound(_OfOneKind):
    status = 404


class Conflict(_OfOneKind):
    status = 409


class TooLarge(_OfOneKind):
    status = 413


class Invalid(_OfOneKind):
    status = 422


class TooOften(_OfOneKind):
    status = 429


class TryLater(_OfOneKind):
    status = 503


class RulesFailed(Refused):
    """A game's own code raised, exited or had to be interrupted."""

    def __init__(self, ran_away: bool) -> None:
        detail = Text(
            "This game's rules have a bug, so nothing was changed. The server's log has its place."
        )
        super().__init__(500, "rules_error", detail)
        self.ran_away = ran_away


def no_such_match() -> Refused:
    return NotFound("no_such_match", "There is no match with that id.")


def shut_out() -> Refused:
    return Forbidden("shut_out", "You can no longer play here.")


def not_your_seat() -> Refused:
    return Forbidden("not_your_seat", "You have no seat in this match.")


def check_key(key: str | None) -> None:
    """Refuses a retry key unless it is `None`, or 1 to 128 printable characters."""
    if key is not None and not (0 < len(key) <= LONGEST_KEY and key.isprintable()):
        raise Invalid("bad_key", f"A key has 1 to {LONGEST_KEY} printable characters.")


def key_reused() -> Refused:
    return Conflict("key_reused", "That key was used for something else. Make a new one.")


def unavailable() -> Refused:
    detail = Text("The database is away. Send this again, with the same key, in a moment.")
    return TryLater("unavailable", detail, retry_after=1)


_outage_logged_at = float("-inf")


def log_outage(error: Exception) -> None:
    """Once in a while, and not for each of the requests that an outage fails."""
    global _outage_logged_at
    if time.monotonic() - _outage_logged_at > 5:
        _outage_logged_at = time.monotonic()
        log.error("The database is unavailable: %s", error)


def busy() -> Refused:
    return TryLater("busy", "The server is busy. Try again in a moment.", retry_after=1)


def lines_and_type(error: BaseException) -> str:
    """A traceback for the log. An exception's message may quote a secret, so that is left out."""
    own = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    members = error.exceptions[:3] if isinstance(error, BaseExceptionGroup) else ()
    return "\n".join([own, *map(lines_and_type, members)])


def place_of(error: BaseException) -> str:
    """As `lines_and_type`, with the message if it is one of the engine's own."""
    is_ours = isinstance(error, FlowError | IncompatibleSave | Runaway | CannotShow)
    return lines_and_type(error) + (f": {error}" if is_ours else "")


def report_of(where: str, error: BaseException) -> str:
    return f"The rules failed in {where}:\n{place_of(error)}"


def rules_failed(where: str, error: BaseException) -> RulesFailed:
    """Logs a bug, and gives the refusal for it."""
    log.error("%s", report_of(where, error))
    return RulesFailed(isinstance(error, Runaway))


def as_refusal(error: BaseException) -> Refused:
    """Gives the refusal for anything that a game's code may raise."""
    match error:
        case Refused():
            return error
        case IllegalMove():
            return Conflict(error.code, error.message)
        case InvalidSetup():
            return Invalid(error.code, error.message)
    return RulesFailed(isinstance(error, Runaway))
