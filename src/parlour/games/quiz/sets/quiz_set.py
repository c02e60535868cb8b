"""`QuizSet` reads a draft as a quiz. The pages, the API and the provider all go by it."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from parlour import InvalidSetup, Text
from parlour.games.quiz.sets.to_do import to_do
from parlour.games.quiz.sets.written import Written
from parlour.games.trivia import Question
from parlour.games.trivia.limits import LONGEST_ANSWER

if TYPE_CHECKING:  # The rules import this module, and must not load the server's.
    from parlour.plugin import Draft, File

FORMAT = 1
"""This is the version of a set's fields and parts. It is stored as the field `format`."""

MOST_QUESTIONS = 500
MOST_PICTURES_MB = 50
PICTURES = "/quiz/pictures"
NO_SUCH_SET = Text("You have no such quiz set.")

_TASKS_NAMED = 3


class Item(NamedTuple):
    """This is one of a set's questions, with its place and what is still to be done to it."""

    id: str
    number: int
    written: Written
    to_do: list[str]
    picture: "File | None"

    @property
    def numbered_tasks(self) -> list[Text]:
        return [Text("Question {n}: {text}", n=self.number, text=each) for each in self.to_do]


class QuizSet:
    def __init__(self, draft: "Draft") -> None:
        self.draft, self.id = draft, draft.id
        self.title: str = draft.fields.get("title", "")[:LONGEST_ANSWER] or "Untitled quiz"

    @cached_property
    def items(self) -> list[Item]:
        files = {each.name: each for each in self.draft.files}
        written = {id: Written.read(fields) for id, fields in self.draft.parts.items()}
        return [
            Item(id, number, each, to_do(each, files), files.get(each.picture))
            for number, (id, each) in enumerate(written.items(), 1)
        ]

    def told(self, field: str) -> list[str]:
        """Gives the `refused` rows or the `notes` of its upload. An older set has plain text."""
        return [*map(Text.from_data, self.draft.fields.get(field, ()))]

    def item(self, id: str) -> Item | None:
        return next((each for each in self.items if each.id == id), None)

    @property
    def unfinished(self) -> list[Item]:
        return [each for each in self.items if each.to_do]

    @property
    def unused_pictures(self) -> "list[File]":
        used = {each.picture for each in self.items}
        return [each for each in self.draft.files if each not in used]

    @property
    def obstacle(self) -> str:
        """Why the set cannot be played or downloaded yet. It is empty if it can."""
        if not self.items:
            return Text("This set has no questions yet.")
        tasks = [each.numbered_tasks[0] for each in self.unfinished[:_TASKS_NAMED]]
        if (more := len(self.unfinished) - _TASKS_NAMED) > 0:
            tasks.append(
                Text.plural("There is {n} more to finish.", "There are {n} more to finish.", more)
            )
        return Text.joined([Text("This set is not finished."), *tasks]) if tasks else ""

    def to_play(self) -> list[Question]:
        """Gives all its questions for a match, or refuses if any is unfinished.

        A picture's address cannot be guessed, and the view gives it only once its question opens.
        """
        if self.obstacle:
            raise InvalidSetup("unfinished_set", self.obstacle)
        return [
            self.as_shown(each.written, f"{PICTURES}/{each.picture.id}" if each.picture else "")
            for each in self.items
        ]

    def as_shown(self, written: Written, picture_path: str) -> Question:
        """Gives a question as the boards take it. One with no topic goes by the set's title."""
        question = written.as_question()
        return replace(question, picture=picture_path, category=question.category or self.title)
