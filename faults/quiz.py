"""A quiz's host and a room of phones, and the check of their scores."""

import asyncio
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator

from faults import model
from faults.client import Client, Player, body_of, new_key
from faults.endings import Ending
from faults.notes import Json, Notes
from parlour.store.database import Query, Sql, SqlRows

PHONES, _QUESTIONS, _SECONDS = 20, 3, 120
_GETTING_READY = 3_000_000
"""The microseconds before each question opens."""
_RIGHT = "This one"
_SHEET = "question,correct,wrong1,wrong2\n" + "".join(
    f"Which is right in round {number}?,{_RIGHT},Not this,Nor this\n"
    for number in range(_QUESTIONS)
)


async def quiz(client: Client) -> None:
    """The host writes the questions, so the clients know the right answers for themselves."""
    people = (Player.new(client, shares_matches=True) for _ in range(1 + PHONES))
    host, *phones = await asyncio.gather(*people)
    sent = {"content": _SHEET, "params": {"name": "quiz.csv", "key": new_key()}}
    made = body_of(await client.insist("POST", "/api/quiz/sets", headers=host.headers, **sent))
    options = {"set": made["id"], "seconds": _SECONDS, "by_hand": True}
    while not client.stopping:
        match = await host.create("quiz", seats=PHONES, seated=False, options=options)
        await asyncio.gather(*(phone.join(match) for phone in phones))
        try:
            await _run_the_room(client, host, phones, await host.look(match))
        finally:
            await asyncio.gather(*(phone.hang_up() for phone in phones))


async def _run_the_room(client: Client, host: Player, phones: list[Player], match: Json) -> None:
    async def press(*buttons: str) -> None:
        for button in buttons:
            await host.move(match, {"type": button}, by_socket=False)

    answered = 0
    while match["status"] == "playing":
        phase, number = match["view"]["phase"], match["view"]["number"]
        if client.stopping and phase != "question":
            await press("pause", "finish")
        elif phase == "ready":  # Some of these pauses fall just after the question has opened.
            await press("pause", "resume")
            await asyncio.sleep(0.5)
        elif phase == "reveal":
            await press("next")
        elif answered == number:
            await press("reveal")
        else:
            answered = number
            await asyncio.gather(*(_answer(client, phone, match) for phone in phones))
        match = await host.look(match)


async def _answer(client: Client, phone: Player, match: Json) -> None:
    if random.random() < 0.05:  # So the host must sometimes reveal without them.
        return
    for _ in range(random.randrange(20)):
        await client.think()
    match = await phone.look(match)
    answers = match["view"]["answers"]
    choice = random.choice([answers.index(_RIGHT), *range(len(answers))])
    key = new_key()
    if answers[choice] == _RIGHT:
        client.notes.right_answers.add(key)
    await phone.move(match, {"type": "answer", "choice": choice}, random.random() < 0.5, key)


def read_steps() -> Query[SqlRows]:
    return (
        yield Sql(
            "SELECT match_id, kind, at, seat, body, move_key FROM log"
            " WHERE match_id IN (SELECT id FROM matches WHERE game = 'quiz')"
            " ORDER BY match_id, revision"
        )
    )


def judge_scores(
    steps: SqlRows, endings: list[Ending], notes: Notes, counts: Counter[str]
) -> Iterator[str]:
    """Each phone must have the points of its acknowledged right answers, and no others."""
    by_match, acknowledged = defaultdict(list), {each.key for each in notes.acknowledged}
    for match_id, *step in steps:
        by_match[match_id].append(step)
    for ending in endings:
        if ending.game == "quiz" and ending.result:
            due = _scores(by_match[ending.id], notes.right_answers & acknowledged)
            counts["quiz scores"] += len(+due)
            if due != Counter(ending.result.scores):
                stored = ending.result.scores
                yield f"Wrong scores: quiz {ending.id} owed {dict(due)}, and gave {stored}."


def _scores(steps: SqlRows, right: set[str]) -> Counter[int]:
    """The log gives only the times, which the server's clock alone decides."""
    scores: Counter[int] = Counter()
    unrevealed: dict[int, int] = {}
    opened = paused = 0
    for kind, at, seat, body, key in steps:
        button = json.loads(body)["type"] if kind == "move" else kind
        if button == "answer":
            unrevealed[seat] = model.quiz_points(at - opened, _SECONDS) * (key in right)
        if button in ("start", "next"):
            opened = at + _GETTING_READY
        elif button == "pause":
            paused = at
        elif button == "resume":
            opened += at - paused
        elif button == "reveal" or len(unrevealed) == PHONES:
            scores.update(unrevealed)
            unrevealed.clear()
    return scores
