"""Quiz night's rules, with no server."""

from datetime import timedelta

import pytest

from parlour import HOST, InvalidSetup
from parlour.games.quiz import game
from parlour.games.quiz.moves import Answer, Finish, Next, Pause, Resume, Reveal, Skip
from parlour.games.quiz.rules import (
    Revealed,
    Skipped,
)
from parlour.games.trivia import Question
from parlour.testing import check, start

QUESTIONS = [Question("Sums", f"Sum {n}?", ("Yes", "No", "Never", "Maybe"), 0) for n in (1, 2, 3)]


def asked(seats=3, questions=QUESTIONS):
    """A quiz a microsecond into its first question."""
    match = start(game, seats=seats, house={"questions": questions}, options={"seconds": 20})
    match.time_out()
    return match


def right(match):
    return Answer(match.state.question.answers.index("Yes"))


def wrong(match):
    return Answer(match.state.question.answers.index("No"))


def go_on(match):
    match.play(HOST, Next())
    match.time_out()


def standings(match):
    return [(each["seat"], each["place"], each["score"]) for each in match.view(None)["leaders"]]


def test_a_right_answer_scores_500_and_up_to_500_more_for_speed():
    match = asked(5)
    began = match.state.ends_at - timedelta(seconds=20)
    for seat, after in enumerate([1, 10, 20]):
        match.wait(after - (match.now - began).total_seconds())
        match.play(seat, right(match))
    match.play(3, wrong(match))
    votes = [{"Yes": 3, "No": 1}.get(each, 0) for each in match.state.question.answers]
    assert match.time_out().seen_by(None) == [Revealed(1, right(match).choice, votes)]
    assert standings(match) == [(0, 1, 975), (1, 2, 750), (2, 3, 500), (3, 4, 0), (4, 4, 0)]
    match.refuses(4, right(match), "not_your_turn")


def test_the_last_answer_brings_the_reveal_and_the_first_stands():
    match = asked(2)
    match.refuses(0, Answer(4), "bad_choice")
    match.refuses(0, Answer(-1), "bad_choice")
    match.play(0, wrong(match))
    match.refuses(0, right(match), "not_your_turn")
    match.play(1, right(match))
    assert (match.view(0)["phase"], match.view(0)["you"]["score"]) == ("reveal", 0)


def test_those_who_are_level_at_the_end_share_the_win():
    match = asked()
    for _ in QUESTIONS:
        for seat, move in enumerate([right(match), wrong(match), right(match)]):
            match.play(seat, move)
        match.time_out()
        if match.result is None:
            match.time_out()
    assert [*match.result.winners] == [0, 2]
    assert match.result.scores == {0: 2997, 1: 0, 2: 2997}
    assert standings(match) == [(0, 1, 2997), (2, 1, 2997), (1, 3, 0)]
    assert [match.view(seat)["you"]["right"] for seat in range(3)] == [3, 0, 3]


def test_a_pause_takes_no_answers_and_costs_no_points_even_across_a_restart():
    match = asked(2)
    match.wait(4)
    match.play(HOST, Pause())
    match.refuses(0, right(match), "not_your_turn")
    match.refuses(HOST, Pause())
    late = match.join()
    assert not match.waiting  # A bot that was asked, and had no move, would resign.
    match.wait(600)
    match.restart()
    assert (match.view(0)["phase"], match.view(0)["ends_at"]) == ("question", None)
    match.play(HOST, Resume())
    assert {each.deadline for each in match.match.waiting} == {match.view(late)["ends_at"]}
    for seat in (0, 1, late):
        match.play(seat, right(match))
    assert {score for _, _, score in standings(match)} == {899}


def test_a_paused_reveal_stays_until_the_host_goes_on():
    match = asked(1)
    match.play(0, right(match))
    match.play(HOST, Pause())
    match.wait(600)
    assert match.view(None)["phase"] == "reveal"
    go_on(match)
    assert (match.view(0)["text"], match.view(0)["paused"]) == ("Sum 2?", False)


@pytest.mark.parametrize("is_paused", [False, True])
def test_a_skipped_question_scores_nothing_and_keeps_its_answer(is_paused):
    match = asked()
    match.play(0, right(match))
    if is_paused:
        match.play(HOST, Pause())
    match.join()
    assert [*match.play(HOST, Skip())] == [Skipped(1)]
    match.refuses(HOST, Skip())  # A double click loses one question, and not two.
    match.time_out()
    view = match.view(0)
    assert (view["text"], view["choice"], view["you"]["score"]) == ("Sum 2?", None, 0)


def test_the_host_can_reveal_early_and_finish_early_and_nobody_else_can():
    match = asked()
    for move in (Pause(), Reveal(), Skip(), Finish()):
        match.refuses(0, move)
    match.play(1, right(match))
    match.play(HOST, Reveal())
    go_on(match)
    match.play(0, right(match))
    match.refuses(HOST, Finish())
    match.play(HOST, Pause(), Finish())
    assert match.result.scores == {0: 0, 1: 999, 2: 0}
    assert [*game.unmet(match.state)] == [QUESTIONS[2].key]


def test_nobody_wins_with_no_points():
    match = asked()
    match.play(HOST, Pause(), Finish())
    assert not match.result.winners


def test_a_latecomer_answers_the_open_question_on_the_rooms_clock():
    match = asked(1)
    match.wait(10)
    late = match.join()
    match.play(0, wrong(match))
    match.play(late, right(match))
    assert standings(match) == [(late, 1, 749), (0, 2, 0)]
    later = match.join()
    assert match.view(later)["you"] == {"score": 0, "gained": 0, "right": 0, "place": None}


def test_whoever_is_removed_is_not_waited_for_and_goes_from_the_standings():
    match = asked()
    match.play(0, right(match))
    match.play(1, wrong(match))
    match.leave(2)
    assert standings(match) == [(0, 1, 999), (1, 2, 0)]
    match.leave(0)
    assert standings(match) == [(1, 1, 0)]
    match.leave(1)
    assert match.result.scores == {}


def test_whoever_leaves_during_the_last_reveal_in_the_lead_still_wins():
    match = asked(2, QUESTIONS[:1])
    match.play(0, right(match))
    match.play(1, wrong(match))
    match.away(0)
    match.time_out()
    assert ([*match.result.winners], match.result.scores) == ([0], {0: 999, 1: 0})


def test_whoever_is_away_is_not_waited_for_and_can_answer_when_back():
    match = asked()
    match.away(0)
    match.away(1)
    assert ([*match.waiting], match.view(None)["players"]) == ([2], 1)
    match.wait(10)
    match.restart()
    match.back(0)
    match.play(0, right(match))
    match.away(0)
    match.back(0)
    match.refuses(0, wrong(match), "not_your_turn")
    match.away(0)
    match.play(2, wrong(match))
    assert standings(match) == [(0, 1, 749), (1, 2, 0), (2, 2, 0)]
    go_on(match)
    match.back(0)
    assert ([*match.waiting], match.view(0)["you"]["score"]) == ([0, 2], 749)


def test_a_question_ends_on_time_with_someone_away_and_a_pause_keeps_it_open_for_them():
    match = asked()
    match.away(0)
    match.time_out()
    assert match.view(0)["phase"] == "reveal"
    go_on(match)
    match.play(HOST, Pause())
    match.wait(600)
    match.play(HOST, Resume())
    assert [*match.waiting] == [1, 2]
    match.back(0)
    assert [*match.waiting] == [0, 1, 2]


@pytest.mark.parametrize(("last_step", "scores"), [("away", {0: 999, 1: 0}), ("leave", {0: 999})])
def test_the_podium_comes_when_nobody_is_here(last_step, scores):
    match = asked(2)
    match.play(0, right(match))
    match.away(1)
    match.back(1)
    match.away(0)
    getattr(match, last_step)(1)
    assert match.result.scores == scores


def test_removing_someone_who_is_away_wipes_their_score_and_ends_nothing():
    match = asked(2)
    match.play(0, right(match))
    match.play(1, wrong(match))
    match.away(0)
    match.leave(0)
    assert (standings(match), match.result) == ([(1, 1, 0)], None)


def test_a_skip_that_names_its_question_cannot_throw_out_the_next():
    match = asked(1)
    match.play(0, right(match))
    go_on(match)
    match.refuses(HOST, Skip(1), "not_allowed")
    assert [*match.play(HOST, Skip(2))] == [Skipped(2)]


def test_by_hand_a_reveal_stays_until_the_host_goes_on():
    match = start(game, seats=1, house={"questions": QUESTIONS}, options={"by_hand": True})
    match.time_out()
    match.time_out()
    match.play(HOST, Pause(), Resume())
    match.wait(86_400)
    assert (match.view(0)["phase"], match.view(0)["ends_at"]) == ("reveal", None)
    go_on(match)
    assert match.view(0)["text"] == "Sum 2?"


def everything_told(match, seats):
    turns = [match.match.turn(seat) for seat in seats if seat is not None]
    return [match.view(seat) for seat in seats], turns, match.match.awaited(), [*match.events]


def test_nobody_is_told_anything_that_depends_on_the_right_answer_until_the_reveal():
    def told_if_right_is(correct):
        match = asked(questions=[Question("Sums", "Sum?", ("a", "b", "c"), correct)])
        for seat, move in [(0, Answer(0)), (HOST, Pause()), (HOST, Resume()), (1, Answer(1))]:
            yield everything_told(match, [0, 1, 2, None, HOST])
            match.play(seat, move)
        yield everything_told(match, [0, 1, 2, None, HOST])
        match.play(2, Answer(2))
        yield everything_told(match, [0, 1, 2, None, HOST])

    (*before, at_the_reveal), (*twin, twin_at_the_reveal) = map(told_if_right_is, (0, 1))
    assert before == twin
    assert at_the_reveal != twin_at_the_reveal


def test_an_answer_or_an_arrival_changes_nothing_that_another_phone_is_told():
    match = asked()
    match.play(0, right(match))
    before = everything_told(match, [0, 1])
    match.play(2, right(match))
    assert everything_told(match, [0, 1]) == before
    match.join()
    assert everything_told(match, [0, 1]) == before
    assert (match.view(None)["answered"], match.view(None)["players"]) == (2, 4)


def test_with_no_server_the_questions_come_from_the_starter_bank():
    match, _ = game.start(options={"categories": ["Nature", "Nature"], "questions": 100})
    assert {each.category for each in match.state.questions} == {"Nature"}
    assert 30 < len(match.state.questions) == len({each.key for each in match.state.questions})


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"categories": ["Natur"]}, "bad_categories", "no category called 'Natur'"),
        ({"file": "a.csv"}, "bad_file", "no file called 'a.csv'"),
        ({"file": "a.csv", "categories": ["Nature"]}, "bad_file", "not both"),
        ({"questions": 0}, "bad_questions", ">= 1"),
        ({"seconds": 2}, "bad_seconds", ">= 5"),
    ],
)
def test_options_that_will_not_do_are_named(options, code, words):
    with pytest.raises(InvalidSetup, match=words) as refusal:
        game.start(options=options)
    assert refusal.value.code == code


@pytest.mark.slow
def test_it_passes_the_check():
    assert check(game, matches=4, seats=3, options={"questions": 2}).matches >= 4
