"""What the tools find wrong with a game, and how an exception becomes one of those findings."""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from parlour.engine import IllegalMove, InvalidSetup, watchdog
from parlour.flows.errors import FlowError
from parlour.kit.testing.script import Script

FaultKind = Literal[
    "exception",
    "loop",
    "stuck",
    "refused",
    "unjudged",
    "bot",
    "team",
    "save",
    "load",
    "copy",
    "replay",
    "impure",
    "leak",
    "undo",
    "payout",
    "invariant",
    "board",
    "translation",
    "size",
    "identity",
    "global",
    "set-order",
    "setup",
    "redeploy",
]

_RAISED_BY: dict[str, FaultKind] = {
    **dict.fromkeys(["out_of_budget", "_spend", "_pass_ended_waits", "expire_before"], "loop"),
    **dict.fromkeys(["seal", "_verify_strand", "_parts_of"], "save"),
    **dict.fromkeys(["checked_result", "raise_stake", "cash_out", "_end_with"], "payout"),
    **dict.fromkeys(["legal_moves", "_require_within_limits"], "size"),
    "acting": "impure",
}

NO_SLEEP = (
    "Rules that sleep or block hold up every match on the server. "
    'For a pause, write `await until("pause", timeout=seconds)`.'
)


class Fault(AssertionError):
    """A `Fault` is something wrong with a game. It is a kind of `AssertionError`."""

    def __init__(self, kind: FaultKind, message: str, *, where: str = "", detail: str = "") -> None:
        super().__init__(kind, message)
        self.kind = kind
        """A stable word for what is wrong. [Tools](tools.md) lists them."""
        self.message = message
        """A sentence for people."""
        self.where = where
        """What tells this fault from others of its kind, whichever match shows it."""
        self.detail = detail
        self.script: Script | None = None

    def __str__(self) -> str:
        return f"[{self.kind}] {self.message}\n{self.detail}".rstrip()


@contextmanager
def running_rules() -> Iterator[None]:
    """Turns whatever goes wrong in the block into a `Fault`. A refusal is none, and passes."""
    try:
        with watchdog.watched():
            yield
    except (Fault, IllegalMove, InvalidSetup):
        raise
    except (Exception, SystemExit, watchdog.Runaway) as error:
        raise fault_for(error) from error


def fault_for(error: BaseException) -> Fault:
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame
        for frame in frames
        if not frame.filename.startswith(watchdog.OURS)
        and not {"contextlib.py", "jinja2"} & {*Path(frame.filename).parts}
    ]
    where = f"{own[-1].filename}:{own[-1].lineno}" if own else str(error)
    kind: FaultKind = "exception"
    if isinstance(error, watchdog.Asleep):
        kind, message = (
            "loop",
            f"The rules stood still for {watchdog.PATIENCE:g} seconds. {NO_SLEEP}",
        )
    elif isinstance(error, watchdog.Hoarding):
        kind, message = "loop", str(error)
    elif isinstance(error, watchdog.Runaway):
        kind = "loop"
        message = f"The rules ran for {watchdog.PATIENCE:g} seconds without waiting or returning."
    elif isinstance(error, FlowError):
        kind, message = _RAISED_BY.get(frames[-1].name, kind), str(error)
    else:
        message = "".join(traceback.format_exception_only(error)).strip()
    # With no line of the author's to show, the engine's last ones say what it was calling.
    unplaced = not own and not isinstance(error, FlowError | SyntaxError)
    detail = "".join(traceback.format_list(frames[-2:] if unplaced else own[-8:])).rstrip()
    return Fault(kind, nearby(message), where=where, detail=nearby(detail))


def nearby(text: str) -> str:
    """Shortens the paths of files under the working folder."""
    here = Path.cwd()
    return text if here == here.parent else text.replace(f"{here}{os.sep}", "")
