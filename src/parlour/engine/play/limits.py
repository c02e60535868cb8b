"""The limits on what one seat is shown. The engine applies them only where it is asked to."""

from parlour.flows.errors import FlowError

LARGEST_VIEW = 4 * 2**20
"""The most bytes that a view may take as JSON."""
MOST_LISTED = 10_000
"""The most moves that may be listed for one seat at one time, counted before `check` too."""


def view_too_large(size: int) -> FlowError:
    """Returns the error for a view whose JSON is of that many bytes."""
    return FlowError(
        f"`view` gives {size:,} bytes of JSON, and the most is {LARGEST_VIEW:,}. "
        "Show only what the seat needs now, and put what never changes in the board's files."
    )


def too_many_moves(place: object, most: int | None) -> FlowError:
    """Returns the error for the wait or the any-time handler whose list passed the limit."""
    return FlowError(
        f"{place}: more than {most:,} moves are listed for one seat. Leave a field open with "
        "`between`, `subset` or `amounts`, or judge the move with `check` and give no `options`."
    )
