"""A ladder whose right answers a test can read off the view."""

from datetime import UTC, datetime

import msgspec

from parlour.games.trivia import game

START = datetime(2030, 1, 1, tzinfo=UTC)


def questions(count=12):
    return [
        {
            "category": f"Category <{n}>",
            "text": f"Question <{n}>?",
            "answers": [f"{word} <{n}>" for word in ("Yes", "No", "Never", "Hardly")],
            "correct": 0,
        }
        for n in range(count)
    ]


def start(tier="easy", bet=100, seed=1, **house):
    options = {"tier": tier, "bet": bet}
    return game.start(1, options, {"ladder": questions(), **house}, seed, START)[0]


def move_for(match, deed):
    if deed == "walk":
        return {"type": "walk"}
    words = [answer.split()[0] for answer in match.view(0)["question"]["answers"]]
    choices = {"right": words.index("Yes"), "wrong": words.index("No"), "out_of_range": 4}
    return {"type": "answer", "choice": choices[deed]}


def types_of(events):
    return [event["type"] for event in msgspec.to_builtins(events)]


def stake(player):
    return player.create("trivia", options={"tier": "hard", "bet": 100})


def choice_of(player, match, word):
    """The place of the answer that starts with `word`, in a served match."""
    answers = player.match(match)["view"]["question"]["answers"]
    return [answer.split()[0] for answer in answers].index(word)
