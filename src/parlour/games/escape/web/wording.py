"""What happened in a room, as whole sentences."""

from collections.abc import Iterator
from typing import Any

from parlour import Text
from parlour.games.escape.files import MB
from parlour.plugin import File
from parlour.plugin.web import look_up, say

PHASES = {
    "waiting": Text("Not started"),
    "playing": Text("Playing"),
    "paused": Text("Paused"),
    "escaped": Text("Escaped"),
    "out_of_time": Text("Out of time"),
    "ended": Text("Stopped"),
}

STATUSES = {
    "locked": Text("Locked"),
    "waiting": Text("Waiting"),
    "open": Text("Open"),
    "solved": Text("Solved"),
    "skipped": Text("Skipped"),
}
OUTCOMES = {
    "correct": Text("Correct"),
    "partial": Text("Near miss"),
    "wrong": Text("Wrong"),
    "invalid": Text("Invalid"),
}
KINDS = {"picture": Text("picture"), "sound": Text("sound"), "PDF": "PDF"}

_PHASE_NEWS = {
    "playing": Text("The clock is running."),
    "paused": Text("The host has paused the game."),
    "escaped": Text("You escaped!"),
    "out_of_time": Text("Time is up."),
    "ended": Text("The host has ended the game."),
}


def teams_in(phase: str, count: int) -> Text:
    return {
        "waiting": Text.plural("{n} not started", "{n} not started", count),
        "playing": Text.plural("{n} playing", "{n} playing", count),
        "paused": Text.plural("{n} paused", "{n} paused", count),
        "escaped": Text.plural("{n} escaped", "{n} escaped", count),
        "out_of_time": Text.plural("{n} out of time", "{n} out of time", count),
        "ended": Text.plural("{n} stopped", "{n} stopped", count),
    }[phase]


def clock_face(seconds: float, hours: bool = False) -> str:
    minutes, second = divmod(max(int(seconds), 0), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour or hours else f"{minute}:{second:02}"


def duration(length: int) -> Text:
    minutes = Text.plural("{n:,} minute", "{n:,} minutes", length // 60)
    seconds = Text.plural("{n} second", "{n} seconds", length % 60)
    if length > 60 and length % 60:
        return Text("{minutes} {seconds}", minutes=minutes, seconds=seconds)
    return minutes if length >= 60 else seconds


def file_size(size: int) -> Text:
    if size >= MB:
        return Text("{size:.1f} MB", size=size / MB)
    return Text("{size} KB", size=max(size // 1024, 1))


def lack_of(names: list[str]) -> Text:
    listed = ", ".join(name[:100] for name in names[:10])
    return Text.plural(
        "The scenario needs {n:,} file that it does not have: {names}. {advice}",
        "The scenario needs {n:,} files that it does not have: {names}. {advice}",
        len(names),
        names=Text("{names} and more", names=listed) if names[10:] else listed,
        advice=Text("Choose its files along with it, or the ZIP that “Download with files” gives."),
    )


def code_for(file: File) -> str:
    """The Markdown that shows a file. Its label is not its name, which may be the answer."""
    is_plain = all(each.isalnum() or each in "._-" for each in file.name)
    name = file.name if is_plain else f"<{file.name.replace('%', '%25').replace('&', '%26')}>"
    return f"[Handout]({name})" if file.kind == "PDF" else f"![A {file.kind}]({name})"


def outcome_of(guess: dict[str, Any], title: str) -> Text:
    match guess["outcome"]:
        case "correct":
            return Text("Correct! “{title}” is solved.", title=title)
        case "partial":
            return Text(
                "You are close to solving “{title}”. {reply}", title=title, reply=guess["message"]
            )
        case "wrong":
            return Text("That is not the answer to “{title}”.", title=title)
    why = look_up(guess["message"])  # These are the library's words, and not the scenario's.
    return Text("That guess at “{title}” could not be checked. {why}", title=title, why=why)


def news_of(event: dict[str, Any], titles: dict[str, str]) -> str:
    """Tells of an event in the present reader's language."""
    return " ".join(map(say, _sentences(event, titles)))


def _sentences(event: dict[str, Any], titles: dict[str, str]) -> Iterator[Text]:
    title = titles.get(event.get("puzzle", ""), "")
    match event["type"]:
        case "guess":
            yield outcome_of(event, title)
        case "hint":
            yield _hint(event, title)
            if event["penalty"]:
                yield Text("It adds {time}.", time=duration(event["penalty"]))
        case "opened":
            yield from (Text("“{title}” is now open.", title=titles[x]) for x in event["puzzles"])
        case "skipped":
            yield Text("The host has let you past “{title}”.", title=title)
        case "said":
            yield Text("The host says: {message}", message=event["text"])
        case "time_added":
            yield Text("The host has given you {time} more.", time=duration(event["seconds"]))
        case _:
            yield _PHASE_NEWS[event["phase"]]


def _hint(event: dict[str, Any], title: str) -> Text:
    hint = event["text"]
    if event.get("timed"):
        return Text("It is time for a free hint for “{title}”: {hint}", title=title, hint=hint)
    if event["pushed"]:
        return Text("The host sends a hint for “{title}”: {hint}", title=title, hint=hint)
    return Text("Here is a hint for “{title}”: {hint}", title=title, hint=hint)
