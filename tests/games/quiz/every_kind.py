"""Quiz night under another name, with a question of every kind. A server takes it by `--game`."""

import copy

from parlour.games import quiz
from parlour.games.quiz.questions import House
from parlour.games.trivia import Question

TRUE_OR_FALSE = Question(
    "Rivers",
    "The Nile flows north.",
    ("False", "True"),
    1,
    keeps_order=True,
    explanation="It rises near the equator, and ends in the Mediterranean.",
)
SEVERAL = Question(
    "Rivers",
    "Which of these are in Africa?",
    ("Congo", "Niger", "Zambezi", "Volga", "Loire"),
    0,
    also_correct=(1, 2),
    weight=2,
)
TYPED = Question(
    "Cities",
    "Which city is this?",
    ("São Paulo", "Sampa"),
    0,
    typed=True,
    picture="/games/quiz/cover.svg",
    picture_description="Towers as far as the horizon",
    explanation="It was founded in 1554.",
    seconds=90,
)
LETTERED = Question(
    "Sums",
    "Which is even?",
    ("Two", "Four", "Both A and B", "Neither"),
    2,
    keeps_order=True,
    weight=0,
)
EVERY_KIND = (TRUE_OR_FALSE, SEVERAL, TYPED, LETTERED)


async def provide(supply):
    return House(EVERY_KIND)


game = copy.copy(quiz.game)
game.name, game.provider, game.plugin = "every-kind", provide, None
