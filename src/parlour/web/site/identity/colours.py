"""Makes the light and the dark palette from the host's one colour.

Each colour of our own style sheet takes the host's hue, and keeps its own luminance. Contrast
depends on luminance alone, so whatever was readable stays so, whichever colour is given.
"""

import colorsys
import re
from functools import cache

from parlour.web.drawing.templating import STATIC

_STRENGTHS = {
    **dict.fromkeys(("accent", "on-accent"), 0.9),
    **dict.fromkeys(("felt", "felt-deep", "wood", "rim"), 0.55),
    **dict.fromkeys(("ground", "paper", "sunken"), 0.3),
    **dict.fromkeys(("ink", "muted", "line", "edge", "on-felt"), 0.2),
}
"""How much of the colour's saturation each variable takes. The others mean something, and stay."""

Rgb = tuple[float, ...]


@cache
def style_sheet(colour: str | None) -> str:
    light, dark, felt = (
        "".join(f"--{name}: {value}; " for name, value in each.items())
        for each in _palettes(colour)
    )
    in_the_dark = f"@media (prefers-color-scheme: dark) {{ :root {{ {dark}}} }}"
    return f":root {{ {light}}}\n{in_the_dark}\n.felt {{ {felt}}}\n"


def palette_of(colour: str | None) -> dict[str, str]:
    """Returns the light palette, by the names of its variables. None gives our own."""
    return _palettes(colour)[0]


@cache
def _palettes(colour: str | None) -> list[dict[str, str]]:
    """Returns the variables for a light page, for a dark page, and for what lies on felt."""
    source = (STATIC / "parlour.css").read_text("utf-8")
    return [
        {
            name: _tinted(ours, colour, _STRENGTHS[name]) if colour and name in _STRENGTHS else ours
            for name, ours in re.findall(r"--([\w-]+): (#[\da-f]{6});", rule)
        }
        for rule in re.findall(r"(?::root|\.felt) \{(.*?)\}", source, re.S)
    ]


def _tinted(ours: str, colour: str, strength: float) -> str:
    hue, saturation, _ = colorsys.rgb_to_hsv(*_rgb(colour))
    wanted, low, high = _luminance(_rgb(ours)), 0.0, 1.0
    for _ in range(16):
        lightness = (low + high) / 2
        tried = colorsys.hls_to_rgb(hue, lightness, saturation * strength)
        low, high = (lightness, high) if _luminance(tried) < wanted else (low, lightness)
    return "#" + bytes(round(each * 255) for each in tried).hex()


def _rgb(colour: str) -> Rgb:
    digits = colour[1:] if len(colour) == 7 else "".join(each * 2 for each in colour[1:])
    return tuple(each / 255 for each in bytes.fromhex(digits))


def _luminance(rgb: Rgb) -> float:
    """This is relative luminance, as WCAG defines it."""
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in rgb)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
