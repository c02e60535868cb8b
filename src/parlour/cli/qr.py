"""Prints a QR code that can be scanned off a terminal, or out of a log."""

import io

import segno
from rich.console import Console

_BLOCKS = "▀▄█"


def print_qr(text: str) -> None:
    """Prints a QR code. It draws the light squares, so with no colours it suits a dark screen."""
    code = segno.make(text, error="m", micro=False)
    console = Console(highlight=False, markup=False, soft_wrap=True)
    if _can_encode(_BLOCKS, console.encoding):
        drawn = io.StringIO()
        code.terminal(drawn, compact=True)
        lines = drawn.getvalue().splitlines()
    else:  # As on Windows, when the output goes to a file.
        lines = ["".join("  " if dark else "##" for dark in row) for row in code.matrix_iter()]
    for line in lines:
        console.print(line, style="bright_white on black")


def _can_encode(text: str, encoding: str) -> bool:
    return text.encode(encoding, "replace").decode(encoding) == text
