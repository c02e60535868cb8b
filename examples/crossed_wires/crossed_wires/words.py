"""Reads the list of words."""

from pathlib import Path

_LINES = Path(__file__).with_name("words.txt").read_text("utf-8").splitlines()

HEADINGS = {
    word.upper(): heading
    for heading, _, words in (line.partition(":") for line in _LINES if not line.startswith("#"))
    for word in words.split()
}
"""The heading that each word is listed under."""
