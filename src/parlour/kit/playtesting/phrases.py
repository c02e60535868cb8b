"""How a playtest writes its numbers, in sentences, in the terminal and on the page."""

from collections.abc import Callable, Mapping, Sequence


def percent(share: float) -> str:
    return f"{share:.1%}"


def points(change: float) -> str:
    """Writes a change in a share as percentage points, with its sign."""
    return f"{change * 100:+.1f}".replace("-", "−")


def number(value: float) -> str:
    said = f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4) or 0:.3g}"
    return said.replace("-", "−")


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def span(interval: Sequence[float] | None, write: Callable[[float], str] = percent) -> str:
    return f"{write(interval[0])} to {write(interval[1])}" if interval else "unknown"


def mostly(spread: Mapping[str, float]) -> str:
    """Writes the range that holds eight games in ten, which may be one value."""
    return " to ".join(dict.fromkeys(number(spread[end]) for end in ("p10", "p90")))


def games(count: int) -> str:
    return "1 game" if count == 1 else f"{count:,} games"


def listed(names: Sequence[str], most: int = 8) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
