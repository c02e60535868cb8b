"""Which steps can be taken back, and what an undo leaves."""

import json
from datetime import timedelta

import pytest

from parlour import Game, IllegalMove, ask, flow
from parlour.engine.play.undo import MOST_STEPS
from parlour.testing import Fault, start
from tests.table_games import Notes, Write, notes


def writing(*words, seats=2):
    match = start(notes, seats=seats)
    match.play(0, *map(Write, words))
    return match


def test_steps_are_taken_back_latest_first_across_restarts():
    match = writing("a", "b", "c")
    for left, step in ((["a", "b"], 4), (["a"], 3), ([], 2)):
        match.restart()
        assert (match.can_undo(0), match.can_undo(1)) == (True, False)
        (event,) = match.undo(0)
        assert (match.state.written, event.seat, event.step) == (left, 0, step)
    assert (match.match.seq, match.can_undo(0)) == (7, False)
    with pytest.raises(IllegalMove, match="taken back"):
        match.undo(0)


@pytest.mark.parametrize("word", ["pass", "roll", "stake", "stand", "nobody", "vote", "win"])
def test_some_steps_make_all_before_them_stand(word):
    assert not writing("a", word).can_undo(0)


def test_undo_stops_at_a_step_that_stands():
    match = writing("a", "roll", "b")
    match.undo(0)
    assert (match.state.written, match.can_undo(0)) == (["a", "roll"], False)


def test_an_answer_can_be_taken_back_until_another_seat_moves_and_the_last_never():
    match = writing("vote", seats=3)
    match.play(1, Write("x"))
    match.undo(1)
    assert match.waiting == dict.fromkeys(range(3), "vote")
    match.play(1, Write("y"))
    match.play(2, Write("z"))
    assert not match.can_undo(1)
    match.play(0, Write("last"))
    assert not match.can_undo(0)


@pytest.mark.parametrize(("word", "seat"), [("race", 0), ("whisper", 1)])
def test_winning_a_race_or_answering_in_secret_stands(word, seat):
    match = writing(word, seats=3)
    match.play(seat, Write("a"))
    assert not match.can_undo(seat)


def test_a_long_run_of_steps_does_not_grow_without_limit():
    match = notes.start(1)[0]
    for _ in range(MOST_STEPS + 2):
        match = match.apply(0, Write("a"), match.now)[0]
    assert len(json.loads(match.save())["table"]["undoable"]["steps"]) == 2


@flow
async def draw_cards(table):
    while await ask("draw", 0, Write, options=[Write("a")], timeout=10):
        table.written.append(str(table.deck.pop()))


def drawing(**changes):
    return Game(
        "drawing",
        seats=1,
        setup=lambda deal: Notes(1, deck=list(range(50))),
        play=draw_cards,
        view=lambda table, seat: table.written,
        undo=True,
        **changes,
    )


def test_an_undo_gives_no_time_back():
    dealt = drawing().start()[0]
    moved = dealt.apply(0, Write("a"), dealt.now + timedelta(seconds=6))[0]
    assert moved.undo(0, dealt.now + timedelta(seconds=8))[0].deadline == dealt.deadline
    assert moved.can_undo(0) and not moved.can_undo(0, dealt.now + timedelta(seconds=11))
    with pytest.raises(IllegalMove):
        moved.undo(0, dealt.now + timedelta(seconds=11))


def test_nothing_is_undone_across_a_new_version():
    match = start(drawing())
    match.play(0, Write("a"))
    match.restart(drawing(version=2, migrations={1: lambda save: None}))
    assert not match.can_undo(0)


def test_a_step_that_shows_a_secret_and_can_be_undone_is_a_fault():
    match = start(drawing(resample=lambda table, seat, rng: rng.shuffle(table.deck)))
    with pytest.raises(Fault, match="no_undo") as caught:
        match.play(0, Write("a"))
    assert caught.value.kind == "undo"
