"""Writes a report in a few lines, for the terminal."""

import re
from collections.abc import Iterator, Mapping
from textwrap import fill, indent
from typing import Any

from parlour.kit.playtesting.phrases import games, listed, mostly, number, percent, span

_MOST_SEATS = 8
_MOST_CHANGES = 8
_WHOLE_WORDS: dict[str, Any] = {"break_on_hyphens": False, "break_long_words": False}
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def summary_of(report: Mapping[str, Any]) -> str:
    runs = report["runs"]
    lines = [fill(f"{report['title']}: {how_it_was_played(report)}", 100)]
    for run in runs:
        lines += ["", run["label"]] if len(runs) > 1 else [""]
        lines += [f"  {name:<14} {figure}" for name, figure in _figures(run)]
        lines += ["", *(_finding(each) for each in run["findings"])]
        lines += [] if run["findings"] else ["  No findings."]
        lines += [_item("-", note) for note in run["notes"]]
    for run in runs[1:]:
        sure = [each["text"] for each in run["changes"] if each["sure"]]
        lines += ["", "From {from} to {to}, on the same deals".format(**run["compared"])]
        lines += [_item("*", text) for text in sure[:_MOST_CHANGES]]
        if len(sure) > _MOST_CHANGES:
            lines.append(f"  The page and the JSON have {len(sure) - _MOST_CHANGES} more.")
        lines += [] if sure else ["  Nothing changed by more than chance could explain."]
    return _CONTROLS.sub("?", "\n".join(lines))


def how_it_was_played(report: Mapping[str, Any]) -> str:
    runs, bots = report["runs"], report["bots"]
    who = (
        f"{bots[0]} in every seat"
        if len(bots) == 1
        else f"{listed(bots)} rotating through the seats"
    )
    each = " of each version" * (len(runs) > 1)
    stopped = " It was stopped early." * report["interrupted"]
    return (
        f"{games(runs[0]['games'])}{each}, with {who} and the seed {report['seed']}.{stopped} "
        "Ranges are 95% intervals."
    )


def _figures(run: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    def won(each: Mapping[str, Any]) -> str:
        return f"won {percent(each['share'])} ({span(each['interval'])})"

    yield from ((f"Team {each['team']}", won(each)) for each in run["teams"])
    for each in [] if run["teams"] else run["seats"][:_MOST_SEATS]:
        yield f"Seat {each['seat']}", won(each)
    yield from ((f"Bot {each['bot']}", won(each)) for each in run["bots"])
    for key in ("draws", "unfinished", "crashed"):
        if run[key]:
            yield key.capitalize(), percent(run[key] / run["games"])
    for key, unit in [("length", " moves"), ("margin", "")]:
        if (spread := run[key]) and spread["mean"] is not None:
            most = mostly(spread)
            yield key.capitalize(), f"{number(spread['mean'])}{unit} on average, and mostly {most}"
    if lead := run["lead"]:
        changes, settled = number(lead["changes"]["mean"]), f"{lead['settled']['mean']:.0%}"
        yield "Lead", f"changes {changes} times, and is settled {settled} of the way through"
    if skill := run["skill"]:
        strong, weak = skill["stronger"], skill["weaker"]
        yield "Skill", f"{strong['bot']} {won(strong)}, and random {percent(weak['share'])}"
    for each in run["counts"][:_MOST_SEATS]:
        yield each["name"], f"{number(each['mean'])} a game ({span(each['interval'], number)})"


def _finding(finding: Mapping[str, Any]) -> str:
    said = _item("*", finding["text"])
    if "replay" not in finding:
        return said
    return f"{said}\n{indent(finding['detail'], '    ')}\n    To replay it:\n" + indent(
        finding["replay"], "      "
    )


def _item(mark: str, text: str) -> str:
    return fill(text, 100, initial_indent=f"  {mark} ", subsequent_indent="    ", **_WHOLE_WORDS)
