"""Renders a large template while other work goes on."""

from collections.abc import Iterable

from parlour.hall.meter.visits import in_slices

_PIECES_AT_ONCE = 2000


async def joined_in_slices(pieces: Iterable[str]) -> str:
    """Returns the text of what a template's `generate` yields."""
    joined, latest = [], []
    async for piece in in_slices(pieces):
        latest.append(piece)
        if len(latest) == _PIECES_AT_ONCE:  # To join and free them all at the end would take long.
            joined.append("".join(latest))
            latest.clear()
    return "".join([*joined, *latest])
