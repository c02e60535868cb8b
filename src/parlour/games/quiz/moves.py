"""These are the moves that the players and the host make."""

from parlour import Move


class Answer(Move):
    """This move picks one answer, by its index."""

    choice: int


class AnswerSeveral(Move):
    """This move ticks all the answers that apply, by their indexes."""

    choices: list[int]


class AnswerTyped(Move):
    """This move gives an answer in the player's own words."""

    text: str


class Pass(Move):
    """This move gives up on a typed question, so that the room need not wait. Bots make it."""


PlayerMove = Answer | AnswerSeveral | AnswerTyped | Pass


class Pause(Move):
    """This move stops the clock. No answers are taken until it runs again."""


class Resume(Move):
    """This move starts the clock again, with the time that was left."""


class Reveal(Move):
    """This move closes the question now, and scores the answers that are in."""


class Skip(Move, omit_defaults=True):
    """This move throws the question out. Nobody scores, and its answer is not shown."""

    number: int | None = None
    """The question that is meant. The room may move on while the host is asked to confirm."""


class Next(Move):
    """This move goes on from a reveal."""


class Finish(Move):
    """This move goes to the podium, with the scores as they stand."""


HostMove = Pause | Resume | Reveal | Skip | Next | Finish
