"""How today's API is meant to differ from the recording of release 0.1.0.

To allow a change, add a line such as one of these, and say in CHANGELOG.md what has changed:

    Added("standings", changelog="`standings`")
    Changed("*", "*rating_change", changelog="Ratings are worked out in a new way")
    Changed("quiz: stranger GET *results.csv", "status", now=403, changelog="`results.csv`")

A failure of `test_evening.py` prints each reply's label, and under it the path of each field that
differs. Patterns are matched against those, and `*` stands for any text.
"""

import re
from dataclasses import KW_ONLY, dataclass

from tests.releases.comparing import ABSENT

ANYTHING = object()


def _fits(pattern, text):
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text) is not None


@dataclass
class Added:
    """A field that is new. `field` is the end of its path, such as `left` or `players.*.left`."""

    field: str
    _: KW_ONLY
    changelog: str
    """Words that CHANGELOG.md must have."""
    replies: str = "*"

    def allows(self, label, difference):
        is_here = _fits(self.replies, label) and _fits(f"*.{self.field}", f".{difference.path}")
        return is_here and difference.was == ABSENT


@dataclass
class Changed:
    """Fields whose values differ, or which have come or gone, in the replies with these labels."""

    replies: str
    fields: str
    _: KW_ONLY
    changelog: str
    now: object = ANYTHING
    """The value that they must have today."""

    def allows(self, label, difference):
        is_here = _fits(self.replies, label) and _fits(self.fields, difference.path)
        return is_here and self.now in (ANYTHING, difference.now)


_NEW_IN_A_QUIZS_VIEW = """by_hand weight kind picture longest order lettered right_answers tally
    explanation has_answered picked typed mark"""

CHANGES = [
    Added("standings", changelog="`standings`"),
    Added("claim_from", changelog="`claim_from`"),
    Added("POST /api/matches/{id}/claim", changelog="`POST …/claim`"),
    *(Added(f"POST /api/matches/{{id}}/{x}", changelog=f"`POST …/{x}`") for x in ("seat", "team")),
    Added("POST /api/matches/{id}/shuffle", changelog="`POST …/shuffle`"),
    *(Added(x, changelog=f"`{x}`") for x in ("DELETE /api/me", "GET /api/me/data")),
    Added("next", changelog="`next`"),
    Added("tally", changelog="`tally`"),
    Added("code", replies="*/rematch", changelog="A room code ends with its room"),
    Changed("*/api/codes/AAAAA", "body.detail", changelog="A room code ends with its room"),
    Added("players.*.away", changelog="with `away` true"),
    Changed("lobby: * POST *quick*", "*clock", changelog="A quick match has a turn clock"),
    Changed("lobby: * POST *quick", "*deadline", changelog="A quick match has a turn clock"),
    Changed("*/undo*", "body.detail", changelog="why a move cannot be undone"),
    Changed("*", "*.rating", changelog="Ratings are worked out in a new way"),
    Changed("*", "*.rating_change", changelog="Ratings are worked out in a new way"),
    Changed("ratings: *ratings", "*", changelog="a seat that never moved is left out"),
    Changed("ratings: *leaderboard?game=*", "*", changelog="a seat that never moved is left out"),
    Changed("quiz: cy POST /api/matches", "*", changelog="Only the server's owners see the names"),
    Changed("quiz: dee GET *results.csv", "*", changelog="`results.csv` is the host's"),
    Changed("quiz: stranger GET *results.csv", "*", changelog="`results.csv` is the host's"),
    *(
        Changed(f"quiz: {reply}", f"body.{field}*", changelog="leaves a quiz keeps their seat")
        for reply in ("tess POST */moves #3", "* GET /api/matches/<quiz>")
        for field in ("result.scores", "seats", "players", "former", "view.leaders")
    ),
    Changed("quiz: tess GET *results.csv", "body", changelog="each player's answer"),
    Changed("quiz: *status=done*", "body.matches.0", changelog="in no public list"),
    Added("options.by_hand", changelog="`by_hand`"),
    Added("quiz.options.properties.by_hand", changelog="`by_hand`"),
    Added("options.set", changelog="the option `set`"),
    Added("quiz.options.properties.set", changelog="the option `set`"),
    Added("* /api/quiz/sets*", changelog="`/api/quiz/sets`"),
    Changed("site: *", "body.quiz.options.properties.questions.*", changelog="`questions` is null"),
    Added("quiz.moves.skip.properties.number", changelog="`skip` may name its question"),
    Changed("site: *", "body.quiz.moves.*.description", changelog="The quiz's new moves"),
    *(
        Added(f"quiz.moves.{move}", changelog=f"`{move}`")
        for move in ("answer_several", "answer_typed", "pass")
    ),
    *(
        Added(f"view.{field}", changelog="The quiz's view has new fields")
        for field in _NEW_IN_A_QUIZS_VIEW.split()
    ),
]
