from collections import Counter
from datetime import timedelta
from fractions import Fraction

import msgspec
import pytest

from parlour import IllegalMove, InvalidSetup
from parlour.games.trivia import game
from parlour.games.trivia.bank import starter_bank
from parlour.games.trivia.tiers import TERMS
from parlour.web.drawing.boards import Boards
from tests.games.trivia.ladders import START, move_for, questions, start, types_of

TICK = timedelta(microseconds=1)


def do(match, deed, seconds=0):
    return match.apply(0, move_for(match, deed), match.now + timedelta(seconds=seconds))


@pytest.mark.parametrize(
    ("tier", "limit", "at_once", "at_limit"),
    [("easy", 20, "1.3", "1.1"), ("medium", 18, "1.55", "1.2"), ("hard", 15, "1.9", "1.3")],
)
def test_the_step_falls_in_a_line_up_to_the_limit(tier, limit, at_once, at_limit):
    match, best, least = start(tier), Fraction(at_once), Fraction(at_limit)
    steps = [do(match, "right", taken)[0].state.multiple for taken in (-3, 0, limit / 2, limit)]
    assert steps == [best, best, (best + least) / 2, least]
    deadline = START + timedelta(seconds=limit)
    assert match.tick(deadline)[1] == []
    assert types_of(match.tick(deadline + TICK)[1]) == ["timeout", "settle"]


@pytest.mark.parametrize("choice", [-1, 4, 2**40])
def test_there_is_no_such_answer(choice):
    with pytest.raises(IllegalMove) as refusal:
        start().apply(0, {"type": "answer", "choice": choice}, START)
    assert refusal.value.code == "bad_choice"


def test_a_walk_is_listed_once_something_is_banked():
    match = start()
    assert types_of(match.legal(0)) == ["answer"] * 4
    assert types_of(do(match, "right")[0].legal(0)) == ["answer"] * 4 + ["walk"]


def test_answers_are_shuffled_evenly():
    places = Counter(q.correct for seed in range(50) for q in start(seed=seed).state.questions)
    assert sorted(places) == [0, 1, 2, 3]
    assert min(places.values()) > 110


def test_nothing_shown_depends_on_the_right_answer_or_a_later_question():
    def everything_shown(ladder):
        match, events = game.start(house={"ladder": ladder}, seed=3, now=START)
        shown = [events, match.view(0), match.view(None), match.legal(0, samples=True)]
        return msgspec.to_builtins(shown)

    first, *later = questions()
    assert everything_shown([first, *later]) == everything_shown(
        [first | {"correct": 2}, *reversed(later)]
    )


@pytest.mark.parametrize(("deed", "seconds"), [("wrong", 1), ("right", 21)])
def test_a_loss_shows_the_right_answer(deed, seconds):
    view = do(do(start(), "right")[0], deed, seconds)[0].view(0)
    assert view["question"]["answers"][view["correct"]] == "Yes <1>"
    assert (view["payout"], view["net"]) == (0, -100)
    assert (view["choice"] is None) == (view["outcome"] == "timeout")


def test_leaving_does_not_buy_the_answer_and_gives_back_what_was_not_shown():
    match = do(start(), "right")[0]
    for ended, _ in (do(match, "walk"), match.resign(0, START)):
        assert ended.view(0)["correct"] is None
        assert game.unmet(ended.state) == [q.key for q in match.state.questions[2:]]


def test_a_playout_knows_neither_the_right_answer_nor_what_follows():
    match = do(start(), "right")[0]
    imagined = [match.playout(0, seed).state for seed in range(30)]
    assert {state.card for state in imagined} == {match.state.card}
    assert {state.question.correct for state in imagined} == {0, 1, 2, 3}
    assert not {q for state in imagined for q in state.questions[2:]} & set(match.state.questions)


def test_only_the_first_twelve_are_played():
    match = start(ladder=questions(15))
    for _ in range(12):
        match, _ = do(match, "right")
    assert match.view(0)["outcome"] == "cleared"
    assert match.view(0)["pays_by_rung"][-1] == match.view(0)["payout"] == 2218


@pytest.mark.parametrize(
    "ladder",
    [
        [],
        questions(11),
        [question | {"correct": 4} for question in questions()],
        [question | {"correct": -1} for question in questions()],
        [question | {"answers": ["Only"]} for question in questions()],
    ],
)
def test_a_bad_ladder_is_refused(ladder):
    with pytest.raises(InvalidSetup) as refusal:
        start(ladder=ladder)
    assert refusal.value.code == "bad_ladder"


@pytest.mark.parametrize("tier", ["easy", "medium", "hard"])
class TestStarterBank:
    def test_it_fills_the_tier(self, tier):
        bank = starter_bank(tier).values()
        assert len({question.text for question in bank}) == len(bank) >= 120
        assert all(len(set(question.answers)) == 4 for question in bank)
        match, _ = game.start(options={"tier": tier})
        assert len({q.key for q in match.state.questions} & starter_bank(tier).keys()) == 12

    @pytest.mark.parametrize("rank", range(4))
    def test_an_answers_length_is_no_tell(self, tier, rank):
        """Always picking the longest answer, or any other place by length, is as good as luck."""
        bank, wins = starter_bank(tier).values(), 0
        for question in bank:
            lengths = [len(answer) for answer in question.answers]
            picked = sorted(lengths)[rank]
            wins += (lengths[question.correct] == picked) / lengths.count(picked)
        assert 0.19 < wins / len(bank) < 0.31


@pytest.mark.parametrize("tier", TERMS)
def test_the_pages_quote_the_rules_figures(tier):
    terms = TERMS[tier]
    best, worst, seconds = float(terms.at_once), float(terms.at_limit), terms.limit.seconds
    row = f"{tier.title()}</th><td>{seconds} s</td><td>× {best:.2f}</td><td>× {worst:.2f}<"
    quotes = {
        "options.html": f'"{tier}": up_to({best:g})',
        "board.css": f'[data-tier="{tier}"] {{ --seconds: {seconds}; }}',
    }
    for name, quote in quotes.items():
        assert quote in game.board.with_name(name).read_text("utf-8")
    assert row in Boards().render_beside(game, "rules.html", settings={}).replace("&nbsp;", " ")
