"""What happened in a room, as whole sentences."""

from typing import Any

from parlour.games.escape.files import MB
from parlour.plugin import File

PHASES = {
    "waiting": "Not started",
    "playing": "Playing",
    "paused": "Paused",
    "escaped": "Escaped",
    "out_of_time": "Out of time",
    "ended": "Stopped",
}

_PHASE_NEWS = {
    "playing": "The clock is running.",
    "paused": "The host has paused the game.",
    "escaped": "You escaped!",
    "out_of_time": "Time is up.",
    "ended": "The host has ended the game.",
}


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def clock_face(seconds: float, hours: bool = False) -> str:
    minutes, second = divmod(max(int(seconds), 0), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour or hours else f"{minute}:{second:02}"


def duration(seconds: int) -> str:
    parts = zip(divmod(seconds, 60), ("minute", "second"), strict=True)
    return " ".join(counted(number, unit) for number, unit in parts if number)


def file_size(size: int) -> str:
    return f"{size / MB:.1f} MB" if size >= MB else f"{max(size // 1024, 1)} KB"


def lack_of(names: list[str]) -> str:
    listed = ", ".join(name[:100] for name in names[:10]) + (" and more" if names[10:] else "")
    return (
        f"The scenario needs {counted(len(names), 'file')} that it does not have: {listed}. "
        "Choose its files along with it, or the ZIP that “Download with files” gives."
    )


def code_for(file: File) -> str:
    """The Markdown that shows a file. Its label is not its name, which may be the answer."""
    is_plain = all(each.isalnum() or each in "._-" for each in file.name)
    name = file.name if is_plain else f"<{file.name.replace('%', '%25').replace('&', '%26')}>"
    return f"[Handout]({name})" if file.kind == "PDF" else f"![A {file.kind}]({name})"


def outcome_of(guess: dict[str, Any], title: str) -> str:
    return {
        "correct": f"Correct! “{title}” is solved.",
        "partial": f"You are close to solving “{title}”. {guess['message']}",
        "wrong": f"That is not the answer to “{title}”.",
        "invalid": f"That guess at “{title}” could not be checked. {guess['message']}",
    }[guess["outcome"]]


def news_of(event: dict[str, Any], titles: dict[str, str]) -> str:
    title = titles.get(event.get("puzzle", ""), "")
    match event["type"]:
        case "guess":
            return outcome_of(event, title)
        case "hint":
            source = "The host sends a hint" if event["pushed"] else "Here is a hint"
            source = "It is time for a free hint" if event.get("timed") else source
            cost = f" It adds {duration(event['penalty'])}." if event["penalty"] else ""
            return f"{source} for “{title}”: {event['text']}{cost}"
        case "opened":
            return " ".join(f"“{titles[each]}” is now open." for each in event["puzzles"])
        case "skipped":
            return f"The host has let you past “{title}”."
        case "said":
            return f"The host says: {event['text']}"
        case "time_added":
            return f"The host has given you {duration(event['seconds'])} more."
    return _PHASE_NEWS[event["phase"]]
