"""A quiz's questions come from a set of its host's own, or are drawn from the trivia bank."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from parlour import InvalidSetup, Supply, Text, require
from parlour.games.quiz.sets.quiz_set import NO_SUCH_SET, QuizSet
from parlour.games.trivia import COLLECTIONS, Question, starter_questions

USUAL_COUNT = 10
"""This many questions are drawn from the bank, unless the host asks for another number."""


class Options(Struct, frozen=True):
    categories: Annotated[tuple[str, ...], Meta(description="With none, all are played.")] = ()
    file: Annotated[str | None, Meta(description="An imported file, to play alone.")] = None
    questions: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None,
        Meta(title="Questions", description=f"By default {USUAL_COUNT}, or the whole of a set."),
    ] = None
    seconds: Annotated[int, Meta(ge=5, le=120, title="Seconds for each")] = 20
    by_hand: Annotated[
        bool,
        Meta(title="Move on by hand", description="Each answer stays up until the host goes on."),
    ] = False
    set: Annotated[str | None, Meta(description="The id of a quiz set of your own.")] = None

    def __post_init__(self) -> None:
        has_both = self.categories and self.file is not None
        require(not has_both, "bad_file", "Choose categories or a file, but not both.")
        if self.set is not None:
            is_alone = not self.categories and self.file is None
            require(is_alone, "bad_set", "A set is played alone, with no categories and no file.")
        elif self.questions is None:
            force_setattr(self, "questions", USUAL_COUNT)


class House(Struct, frozen=True):
    questions: Annotated[tuple[Question, ...], Meta(min_length=1)] | None = None
    """In the order of play. With none, they come from the starter bank."""


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    starter_bank: bool = True
    """False plays only the questions that have been imported."""
    storage_mb: Annotated[int, Meta(ge=0, le=5000)] = 1000
    """The room for the pictures of everyone's sets together."""


async def menu(supply: Supply) -> dict[str, object]:
    """Gives the player's sets and the bank's categories and files, each with its size."""
    categories, sets = await _categories(supply), map(QuizSet, await supply.drafts())
    return {
        "sets": {each.id: {"title": each.title, "count": len(each.draft.parts)} for each in sets},
        "usual_count": USUAL_COUNT,
        "categories": {name: len(categories[name]) for name in sorted(categories, key=str.lower)},
        "files": {name: len(keys) for name, keys in (await _files(supply)).items()},
    }


async def provide(supply: Supply) -> House:
    options, among = supply.options, None
    if options.set is not None:
        if (draft := await supply.draft(options.set)) is None:
            raise InvalidSetup("bad_set", NO_SUCH_SET)
        return House(tuple(QuizSet(draft).to_play()[: options.questions]))
    if options.file is not None:
        among = _find(await _files(supply), options.file, "file")
    elif options.categories:
        among = _keys_in(await _categories(supply), options.categories)
    bank, built_in = supply.of("trivia"), _built_in(supply)
    drawn = await bank.draw(COLLECTIONS, options.questions, Question, built_in, among=among)
    if not drawn:
        raise InvalidSetup("empty_bank", "There are no questions here. Import some first.")
    order = among if among and options.file is not None else drawn
    return House(tuple(drawn[key] for key in order if key in drawn))


def from_starter_bank(options: Options) -> list[Question]:
    """All that fit the options, for a match that is dealt with no server."""
    if options.set is not None:
        raise InvalidSetup("bad_set", NO_SUCH_SET)
    if options.file is not None:
        _find({}, options.file, "file")
    questions = starter_questions()
    keys = _keys_in(_by_category(questions), options.categories) or questions
    return [questions[key] for key in keys]


def _keys_in(categories: Mapping[str, list[str]], chosen: tuple[str, ...]) -> list[str]:
    return [key for name in dict.fromkeys(chosen) for key in _find(categories, name, "category")]


def _find(groups: Mapping[str, list[str]], name: str, noun: str) -> list[str]:
    if name in groups:
        return groups[name]
    name = repr(name[:150])
    if noun == "file":
        raise InvalidSetup(
            "bad_file", Text("The trivia bank has no file called {name}.", name=name)
        )
    detail = Text("The trivia bank has no category called {name}.", name=name)
    raise InvalidSetup("bad_categories", detail)


def _built_in(supply: Supply) -> dict[str, Question]:
    return starter_questions() if supply.settings.starter_bank else {}


def _by_category(questions: Mapping[str, Question]) -> dict[str, list[str]]:
    categories: dict[str, list[str]] = {}
    for key, question in questions.items():
        categories.setdefault(question.category, []).append(key)
    return categories


async def _categories(supply: Supply) -> dict[str, list[str]]:
    categories = _by_category(_built_in(supply))
    for name, keys in (await supply.of("trivia").keys_by(COLLECTIONS, "category")).items():
        categories[name] = [*dict.fromkeys([*categories.get(name, ()), *keys])]
    return categories


async def _files(supply: Supply) -> dict[str, list[str]]:
    """Less the questions that have been removed since, and the files that this leaves empty."""
    bank = supply.of("trivia")
    stored = {
        key for keys in (await bank.keys_by(COLLECTIONS, "category")).values() for key in keys
    }
    files = (await bank.files()).items()
    return {name: left for name, keys in files if (left := [key for key in keys if key in stored])}
