"""What the hall tells, and does, at waits with prompts, open choices and secrets."""

from parlour import Game, Move, Result, State, ask, between, flow
from tests.hall.helpers import assert_sound, next_of, picture_at, table_for, watching


class Night(State):
    wolf: int


class Bite(Move):
    depth: int


@flow
async def play(night):
    bite = await ask(
        "bite",
        night.wolf,
        Bite,
        options=lambda: [Bite(between(1, 10**9))],
        prompt="Bite",
        data={"moon": "full"},
        secret=True,
    )
    return Result([], scores={0: bite.depth, 1: 0.5})


def night_of(wolf):
    return Game(f"wolf{wolf}", seats=3, setup=lambda _: Night(wolf), play=play, view=lambda *_: 0)


GAMES = [night_of(0), night_of(1)]


async def test_only_the_seat_that_is_asked_is_told_so(open_hall):
    async with open_hall(GAMES) as hall:
        nights = [await hall.look((await table_for(hall, 3, g.name, clock=60))[0]) for g in GAMES]
        for seat in (2, None):
            told = {"seat": seat, "waiting": [], "legal": [], "choices": [], "can_undo": False}
            assert all(told.items() <= picture_at(night, seat).items() for night in nights)
        own = picture_at(nights[1], 1)
        assert own["waiting"][0].pop("deadline") is not None
        assert own["waiting"] == [
            {
                "seat": 1,
                "name": "bite",
                "moves": ["bite"],
                "prompt": "Bite",
                "data": {"moon": "full"},
            }
        ]
        assert own["choices"] == [{"type": "bite", "depth": {"between": [1, 10**9], "step": 1}}]


async def test_the_turn_clock_answers_a_secret_open_choice_and_the_scores_are_stored(open_hall):
    async with open_hall(GAMES) as hall:
        match_id, *_ = await table_for(hall, 3, "wolf1", clock=1)
        result = (await next_of(await watching(hall, match_id))).table.result
        assert 1 <= result.scores[0] <= 10**9
    async with open_hall(GAMES) as hall:
        assert (await hall.look(match_id)).table.result == result
        await assert_sound(hall)
