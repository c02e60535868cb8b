"""Writes the Python reference from the docstrings of Parlour's public names.

A docstring is Markdown, with a Google-style `Args:` section where it needs one. It links to a
page of the manual by the file's name alone, as in `[flows](flows.md)`.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import griffe

HERE = Path(__file__).parent

# Each module's sections, and the names in them. A name that is not here goes last.
MODULES = {
    "parlour": {
        "Declaring a game": "Game Teams find_game",
        "Writing rules": "State Deal Move Event require Anytime HOST Rng Clock Text Drawing Stroke",
        "Waiting": "flow ask ask_any ask_all until run_all run_any between subset amounts Verdict",
        "Ending a match": "Result pay_out Payout",
        "Serving and redeploying": "Supply Save",
        "Playing": "Match Request Events Record Playout",
        "Errors": "IllegalMove InvalidSetup IncompatibleSave FlowError UnknownGame",
    },
    "parlour.maps": {"Making a map": "hexagons squares network", "Asking it": "Map"},
    "parlour.testing": {
        "Playing step by step": "start Rehearsal",
        "Playing at random": "check Report Fault",
    },
    "parlour.playtest": {"Playtesting": "run record as_html", "Errors": "CannotPlaytest"},
    "parlour.bots": {
        "Writing a bot": "Bot Turn Search",
        "Running a bot": "choose find_bot BOT_NAMES",
        "Errors": "CannotImagine NoMove UnknownBot",
    },
    "parlour.learning": {"Environments": "env one_seat_env as_bot", "Errors": "CannotEncode"},
    "parlour.client": {
        "Playing": "Client",
        "Replies": "Match Waiting Player Me",
        "Errors": "Refused Unreachable",
    },
    "parlour.web": {"Mounting": "App Settings User"},
    "parlour.plugin": {
        "Declaring a plugin": "Plugin House",
        "Matches": "Matches Seat Snapshot Subscription",
        "Documents, drafts and files": "Documents Document Drafts Draft Files File clean_file",
    },
    "parlour.plugin.web": {
        "Routes and sockets": "Server Request Form Socket",
        "Keeping a page up to date": "LiveView Pace",
        "Editors and uploads": "edit_draft Edit LARGEST_EDIT sent_file Sent LARGEST_FORM",
    },
    "parlour.plugin.commands": {
        "Any command": "with_house settings_of fail DbOption ConfigOption",
        "Imports": "import_file import_content ImportReport Rows Entry Refusal attempt",
    },
    "parlour.plugin.content": {
        "Declaring content": "Content Likeness Choice",
        "Reading a file": "Upload Table Row Unread RunOn column_name",
        "Finding the columns": "Scheme read_sheets Sheet layout_of Layout",
        "Files that can be read in several ways": "Doubt one_reading Ambiguous Reading",
    },
    "parlour.puzzles": {
        "Scenarios": "Scenario Puzzle Hint Unlock warnings_for to_mermaid json_schema",
        "Answers": "AnswerKey Normalizer Judgement Outcome",
        "Play": "PuzzleEngine Progress Status Step GuessResult HintResult WindowLimiter Limiter",
    },
}

# Members that only Parlour itself uses. They stay out of the reference, and may change.
INTERNAL = {
    "parlour.Events": "audiences prepaid stands",
    "parlour.Record": "fits with_steps",
    "parlour.maps.Map": "shape rows points links",
    "parlour.testing.Fault": "where detail script",
    "parlour.testing.Report": "faults describe",
    "parlour.plugin.Draft": "pages keys format",
    "parlour.plugin.Files": "pieces",
    "parlour.plugin.House": "storage content",
    "parlour.plugin.Plugin": "links panel",
    "parlour.plugin.web.Request": "asgi site hall is_from_a_page table table_with new_player"
    " keep_session",
    "parlour.plugin.web.Socket": "site in_crowd asks_for start_again end settle post_error serve",
    "parlour.plugin.web.Sent": "is_confirmed carried reading",
    "parlour.plugin.commands.ImportReport": "facts notes first more is_change notice name id left"
    " counts",
    "parlour.plugin.content.Reading": "flag",
    "parlour.plugin.content.Upload": "grids",
    "parlour.puzzles.Unlock": "is_met",
    "parlour.puzzles.WindowLimiter": "windows wait spend",
}

# The manual's table of settings describes this class's fields, for hosts as well as programmers.
DESCRIBED_ELSEWHERE = {"parlour.web.Settings"}

CONVENTIONS = """\
The other public modules are {others}. [Trivia's guide](trivia.md) has the names that other games \
may import from it. Every other module is internal, and may change between releases.

Seats count from 0. A time is an aware `datetime`, and a duration is a `timedelta` or seconds. \
Each example assumes that the names on its page have been imported."""


@cache
def module(path: str) -> griffe.Module:
    if path == "parlour":
        return griffe.load(path, search_paths=[HERE.parents[1] / "src"], allow_inspection=False)
    return module("parlour")[path.removeprefix("parlour.")]


@cache
def public_names() -> dict[str, griffe.Object]:
    """Returns what each module exports, by its full public name."""
    found = {
        f"{path}.{name}": module(path)[name] for path in MODULES for name in module(path).exports
    }
    return {name: each.final_target if each.is_alias else each for name, each in found.items()}


def public_name_of(thing: griffe.Object) -> str | None:
    return next((name for name, each in public_names().items() if each is thing), None)


def members(name: str) -> Iterator[griffe.Object]:
    """Yields a class's members, with those of its bases that have no entry of their own."""
    kind = public_names()[name]
    if not kind.is_class or name in DESCRIBED_ELSEWHERE:
        return
    found = {}
    for owner in [*(base for base in reversed(kind.mro()) if not public_name_of(base)), kind]:
        found |= owner.members
    for member in found.values():
        if member.name.startswith("_") or member.name in INTERNAL.get(name, "").split():
            continue
        # What `__init__` assigns is public only if it has a docstring.
        start = member.parent.members.get("__init__")
        if member.docstring or not (start and start.lineno < member.lineno <= start.endlineno):
            yield member


def undocumented() -> list[str]:
    names = [name for name, each in public_names().items() if not each.docstring]
    for name, each in public_names().items():
        if public_name_of(each) == name:
            names += [f"{name}.{member.name}" for member in members(name) if not text_of(member)]
    return names


def text_of(thing: griffe.Object) -> str:
    """Returns a docstring as Markdown. A field may have its JSON schema's description instead."""
    if not thing.docstring:
        described = re.search(r"description=(['\"])(.*?)\1", str(getattr(thing, "annotation", "")))
        return described[2] if described else ""
    blocks = []
    for section in thing.docstring.parse("google", warnings=False):
        if isinstance(section, griffe.DocstringSectionParameters):
            rows = [f"| `{each.name}` | {cell(each.description)} |" for each in section.value]
            blocks += [f"**{section.title}**"] if section.title else []
            blocks.append("\n".join(["| Argument | Meaning |", "|---|---|", *rows]))
        else:
            blocks += map(paragraph, section.value.split("\n\n"))
    return with_paths("\n\n".join(blocks))


def with_paths(text: str) -> str:
    """Turns each link to a page by its name into one by its path."""
    return re.sub(r"(?<=\]\()[\w.-]+\.md", path_of_page, text)


def paragraph(text: str) -> str:
    if text.startswith(">>>"):
        return f"```pycon\n{text}\n```"
    return re.sub(r"\n(?!- ) *", " ", text)


def cell(text: str) -> str:
    return paragraph(text).replace("|", r"\|")


def path_of_page(link: re.Match[str]) -> str:
    pages = [*HERE.parent.rglob(link[0])]
    if len(pages) != 1:
        raise LookupError(f"A docstring links to {link[0]}, and docs/ has {len(pages)} such pages.")
    return Path(os.path.relpath(pages[0], HERE)).as_posix()


def call_of(function: griffe.Function, name: str) -> str:
    """Returns how a function is called, without annotations."""
    kinds, parts = griffe.ParameterKind, []
    # An overload spells out the keywords that the function itself may gather up.
    for each in (function.overloads or [function])[-1].parameters:
        if each.kind is kinds.keyword_only and not any(part[0] == "*" for part in parts):
            parts.append("*")
        if stars := {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(each.kind):
            parts.append(stars + each.name)
        elif each.name not in ("self", "cls"):
            parts.append(each.name + default_of(each.default))
    is_awaited = "async" in function.labels and "AsyncIterator" not in str(function.returns)
    prefix = "await " if is_awaited else ""
    return f"{prefix}{name}({', '.join(parts)})"


def default_of(value: griffe.Expr | str | None) -> str:
    """Returns `=value` for a default that a reader can understand as it is written."""
    if value is None:
        return ""
    is_plain = not re.search(r"\b_|[A-Z_]{4}|lambda|field\(", str(value))
    return f"={value}" if is_plain else "=..."


def member_entry(member: griffe.Object) -> str:
    if member.is_function:
        title = call_of(member, member.name)
    else:
        is_field = "class-attribute" in member.labels
        title = member.name + (default_of(member.value).removesuffix("=...") if is_field else "")
    return f"- **`{title}`** " + re.sub(r"\n(?=.)", "\n  ", text_of(member))


def entry(name: str) -> list[str]:
    thing, short = public_names()[name], name.rpartition(".")[2]
    blocks = [f"### `{short}`"]
    if (first := public_name_of(thing)) != name:
        page = page_of(first.rpartition(".")[0]).name
        return [*blocks, f"This is [`{first}`]({page}#{short.lower()})."]
    text = text_of(thing)
    # Users call a class themselves only if its docstring describes arguments.
    called = thing.members.get("__init__") if thing.is_class and "| Argument |" in text else thing
    if called and called.is_function:
        blocks.append(f"`{call_of(called, short)}`")
    return [*blocks, text, "\n".join(map(member_entry, members(name)))]


def page_of(path: str) -> Path:
    return HERE / ("python.md" if path == "parlour" else f"{path}.md")


def page(path: str) -> str:
    exported, sections = module(path).exports, MODULES[path]
    placed = " ".join(sections.values()).split()
    rest = " ".join(name for name in exported if name not in placed)
    blocks = [
        "<!-- Made from the docstrings by `make reference`. Edit those, and not this page. -->",
        f"# `{path}`",
        text_of(module(path)),
    ]
    if path == "parlour":
        others = [f"[`{each}`]({page_of(each).name})" for each in MODULES if each != path]
        listed = f"{', '.join(others[:-1])} and {others[-1]}"
        blocks.append(with_paths(CONVENTIONS).format(others=listed))
    for heading, names in {**sections, "Other names": rest}.items():
        entries = [entry(f"{path}.{name}") for name in names.split() if name in exported]
        blocks += [f"## {heading}", *(block for each in entries for block in each)] * bool(entries)
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    for each in MODULES:
        page_of(each).write_text(page(each), "utf-8", newline="\n")
