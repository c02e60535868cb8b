"""Each kind of question is played, scored, kept secret and reported, with no server."""

from datetime import timedelta

import msgspec
import pytest
from msgspec.structs import replace

from parlour import HOST
from parlour.bots import choose, find_bot
from parlour.games.quiz import game
from parlour.games.quiz.moves import Answer, AnswerSeveral, AnswerTyped, Next, Pass, Reveal, Skip
from parlour.hall.settings import Settings
from parlour.testing import check, start
from tests.games.quiz.every_kind import EVERY_KIND, LETTERED, SEVERAL, TRUE_OR_FALSE, TYPED


def ready(*questions, seats=2):
    return start(game, seats=seats, house={"questions": questions})


def asked(*questions, seats=2):
    """A quiz a microsecond into its first question, when a right answer earns 999."""
    match = ready(*questions, seats=seats)
    match.time_out()
    return match


def ticking(match, *answers):
    return AnswerSeveral([match.state.question.answers.index(each) for each in answers])


def outcome(match, seat):
    view = match.view(seat)
    return view["mark"], view["you"]["score"], view["you"]["right"]


@pytest.mark.parametrize(
    ("ticked", "expected"),
    [
        (["Zambezi", "Congo", "Niger"], ("right", 1998, 1)),
        (["Congo", "Niger"], ("partly", 1332, 0)),
        (["Niger"], ("partly", 666, 0)),
        (["Congo", "Niger", "Volga"], ("wrong", 0, 0)),
        (SEVERAL.answers, ("wrong", 0, 0)),
    ],
)
def test_each_right_tick_earns_its_share_and_a_wrong_one_loses_all(ticked, expected):
    match = asked(SEVERAL, seats=1)
    [revealed] = match.play(0, ticking(match, *ticked)).seen_by(None)
    assert outcome(match, 0) == expected
    view = match.view(None)
    assert {view["answers"][n] for n in view["right_answers"]} == {"Congo", "Niger", "Zambezi"}
    assert {revealed.correct, *revealed.also_correct} == {*view["right_answers"]}
    assert revealed.votes == [int(each in ticked) for each in view["answers"]]


@pytest.mark.parametrize(
    ("question", "move", "code"),
    [
        (SEVERAL, AnswerSeveral([]), "not_allowed"),
        (SEVERAL, AnswerSeveral([0, 0, 0]), "not_allowed"),
        (SEVERAL, AnswerSeveral([5]), "not_allowed"),
        (SEVERAL, Answer(0), None),
        (TYPED, Answer(0), None),
        (TYPED, AnswerTyped(" \n"), "bad_text"),
        (TYPED, AnswerTyped("a" * 201), "bad_text"),
        (TYPED, AnswerTyped("a\0b"), "bad_text"),
        (LETTERED, AnswerSeveral([0, 1, 2, 3]), None),
        (LETTERED, AnswerTyped("Both A and B"), None),
    ],
)
def test_what_is_no_answer_to_the_question_is_refused(question, move, code):
    asked(question).refuses(0, move, code)


def test_a_typed_answer_is_judged_kindly_and_shown_only_to_its_writer():
    match = asked(TYPED, seats=4)
    for seat, move in enumerate([*map(AnswerTyped, [" sao  PAULO", "sampa!", "Rude"]), Pass()]):
        match.play(seat, move)
    marks = [("right", 999, 1), ("right", 999, 1), ("wrong", 0, 0), ("none", 0, 0)]
    assert [outcome(match, seat) for seat in range(4)] == marks
    assert match.view(None)["tally"] == {"right": 2, "wrong": 1}
    knows = [
        seat
        for seat in (0, 1, 2, 3, None)
        if "Rude" in repr([match.view(seat), match.events.seen_by(seat)])
    ]
    assert knows == [2]


def test_true_comes_before_false_and_other_answers_that_keep_their_order_get_letters():
    view = asked(TRUE_OR_FALSE).view(0)
    assert [view["answers"][n] for n in view["order"]] == ["True", "False"]
    assert (view["kind"], view["lettered"]) == ("true_or_false", False)
    view = asked(LETTERED).view(0)
    assert (tuple(view["answers"]), view["lettered"]) == (LETTERED.answers, True)


def test_a_question_for_no_points_says_so_beforehand_and_still_counts_as_right():
    match = ready(LETTERED, seats=1)
    assert match.view(0)["weight"] == 0
    match.time_out()
    match.play(0, Answer(2))
    assert outcome(match, 0) == ("right", 0, 1)


def test_a_question_has_its_own_time_and_its_explanation_gets_time_to_be_read():
    match = asked(replace(TYPED, explanation="Why. " * 30), LETTERED, seats=1)
    match.wait(45)
    match.play(0, AnswerTyped("Sampa"))
    assert outcome(match, 0) == ("right", 749, 1)
    assert match.match.deadline - match.now == timedelta(seconds=20)
    match.time_out()
    match.time_out()
    assert match.view(0)["seconds"] == 20


def told(match):
    seats = [0, 1, None, HOST]
    heard = [match.events.seen_by(seat) for seat in (0, 1, None)]
    return [match.view(seat) for seat in seats], [match.match.turn(n) for n in (0, 1)], heard


@pytest.mark.parametrize("question", EVERY_KIND)
def test_before_a_question_opens_nobody_is_told_its_words_its_kind_or_its_picture(question):
    other = replace(LETTERED, text="Other?", category=question.category)
    other = replace(other, weight=question.weight, seconds=question.seconds)
    assert told(ready(question)) == told(ready(other))


@pytest.mark.parametrize(
    ("question", "changes", "move"),
    [
        (TYPED, {"answers": ("Lima", "Lyma", "Leema"), "explanation": ""}, AnswerTyped("Lima")),
        (SEVERAL, {"correct": 3, "also_correct": (4,)}, AnswerSeveral([0, 1])),
        (TRUE_OR_FALSE, {"correct": 0, "explanation": "It does not."}, Answer(0)),
    ],
)
def test_before_the_reveal_nobody_is_told_what_depends_on_the_answer(question, changes, move):
    match, twin = asked(question), asked(replace(question, **changes))
    assert told(match) == told(twin)
    waiting = match.view(1)
    for each in (match, twin):
        each.play(0, move)
    assert told(match) == told(twin)
    assert match.view(1) == waiting
    for each in (match, twin):
        each.play(HOST, Reveal())
    assert told(match) != told(twin)


@pytest.mark.parametrize("bot", ["random", "search"])
def test_a_bot_has_a_move_for_every_kind_and_is_not_given_a_typed_answer(bot):
    moves = [
        choose(find_bot(bot), asked(each).match, 0, seed=1, seconds=0.05) for each in EVERY_KIND
    ]
    assert [*map(type, moves)] == [Answer, AnswerSeveral, Pass, Answer]


def test_the_report_has_each_scored_question_by_player():
    match, log = asked(SEVERAL, TRUE_OR_FALSE, TYPED), []
    log += match.play(0, ticking(match, "Niger"))
    log += match.play(HOST, Reveal())
    match.play(HOST, Next())
    match.time_out()
    match.play(1, Answer(1))
    log += match.play(HOST, Skip())
    match.time_out()
    match.join()
    for seat, text in enumerate(["=1+1", "sampa", "Rio"]):
        log += match.play(seat, AnswerTyped(text))
    assert game.report(msgspec.json.decode(msgspec.json.encode(log))) == {
        "Q1: Which of these are in Africa?": {0: "Niger", 1: ""},
        "Q1 mark": {0: "Partly right", 1: "No answer"},
        "Q1 points": {0: 666, 1: 0},
        "Q3: Which city is this?": {0: "=1+1", 1: "sampa", 2: "Rio"},
        "Q3 mark": {0: "Wrong", 1: "Right", 2: "Wrong"},
        "Q3 points": {0: 0, 1: 999, 2: 0},
    }


def test_a_full_room_of_the_longest_typed_answers_takes_a_quarter_of_the_limit():
    match, _ = game.start(200, house={"questions": [TYPED]})
    now = match.deadline + timedelta(seconds=1)
    match, _ = match.tick(now)
    for seat in range(200):
        match, events = match.apply(seat, AnswerTyped("\N{GRINNING FACE}" * 200), now)
    assert match.view(None)["tally"] == {"right": 0, "wrong": 200}
    largest = max(len(match.save()), len(msgspec.json.encode(events)))
    assert largest < Settings().largest_match_kb * 1024 / 4


@pytest.mark.slow
def test_a_house_of_every_kind_passes_the_check():
    assert check(game, matches=4, seats=2, house={"questions": EVERY_KIND}).matches >= 4
