from datetime import UTC, datetime

import msgspec
import pytest

from parlour import IllegalMove, InvalidSetup
from parlour.games.hangman import game
from parlour.games.hangman.bank import starter_bank
from parlour.games.hangman.letters import KEYS, fold
from parlour.games.hangman.rules import CLEAN_WIN

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def start(phrase, tier="short", bet=100, **house):
    return game.start(1, {"tier": tier, "bet": bet}, {"phrase": phrase, **house}, 1, NOW)[0]


def letter(match, text):
    return match.apply(0, {"type": "letter", "letter": text}, NOW)[0]


def solve(match, text):
    return match.apply(0, {"type": "solve", "text": text}, NOW)[0]


def guessed(match, letters):
    for each in letters:
        match = letter(match, each)
    return match


@pytest.mark.parametrize(
    ("phrase", "keys"),
    [
        ("Crème brûlée", "crembul"),
        ("Cre\u0300me bru\u0302le\u0301e", "crembul"),
        ("Łódź, Tromsø", "lodztrms"),
        ("Straße", "strae"),
        ("Æsop's œuvre", "asopuvre"),
        ("İstanbul ılık", "istanbulk"),
        ("Hawaiʻi", "hawi"),
        ("Đà Nẵng", "dang"),
        ("snake_case x²", "snakecx2"),
    ],
)
def test_any_latin_phrase_is_won_from_the_keys_on_screen(phrase, keys):
    view = guessed(start(phrase), keys).view(0)
    assert (view["outcome"], view["lives"]) == ("filled", 6)


def test_other_scripts_are_hidden_and_keep_their_own_letters():
    match = guessed(start("Мой чай, ΟΔΟΣ"), "Йиς")
    assert match.view(0)["masked"] == "__й __й, ___Σ"
    assert match.view(0)["wrong"] == ["и"]


@pytest.mark.parametrize("again", ["e", " E ", "é", "e\u0301", "Ｅ"])
def test_a_letter_is_tried_once_in_all_its_forms(again):
    with pytest.raises(IllegalMove, match="already tried E"):
        letter(letter(start("Red herring"), "È"), again)


@pytest.mark.parametrize("text", ["", "ab", "½", "🙂", "\u0301", "\0", "\ud800"])
def test_what_is_not_one_letter_is_refused(text):
    with pytest.raises(IllegalMove) as refusal:
        letter(start("Red herring"), text)
    assert refusal.value.code in {"not_a_letter", "unknown_move"}


def test_a_solution_is_compared_on_folded_letters():
    assert solve(start("Große Crêpe!"), "grosse-crepe").view(0)["outcome"] == "solved"


def test_the_arithmetic_is_exact():
    match = guessed(start("Red herring", rake_percent=0), "xyz")
    assert match.view(0)["pays"] == 182
    assert match.view(0)["pays_by_misses"] == [260, 234, 208, 182, 156, 130]
    assert solve(match, "red herring").result.payouts == {0: 182}


def test_phrases_of_one_shape_look_the_same_until_a_hit():
    def everything_shown(phrase):
        match, shown = start(phrase), []
        for move in ({"type": "letter", "letter": "z"}, {"type": "solve", "text": "No idea"}):
            match, events = match.apply(0, move, NOW)
            shown += [events, match.view(0), match.view(None), match.legal(0, samples=True)]
        return msgspec.to_builtins(shown)

    assert everything_shown("Red herring") == everything_shown("Moi 4étoile")


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        (lambda match: guessed(match, "abcfjk"), "hung"),
        (lambda match: match.resign(0, NOW)[0], "resigned"),
    ],
)
def test_a_loss_shows_the_phrase_and_pays_nothing(ending, outcome):
    match = ending(start("Red herring"))
    view = match.view(0)
    assert (view["masked"], view["outcome"]) == ("Red herring", outcome)
    assert (view["payout"], view["rake"], view["net"], match.result.winners) == (0, 0, -100, [])


def test_the_house_can_add_keys():
    keys = [move.letter for move in start("Red herring", extra_keys="Ж ж, a").legal(0)]
    assert keys == [*KEYS, "ж"]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"bet": 0}, "bad_bet"),
        ({"bet": 1.5}, "bad_bet"),
        ({"bet": True}, "bad_bet"),
        ({"tier": "epic"}, "bad_tier"),
        ({"rake_percent": 100.5}, "bad_rake_percent"),
        ({"rake_percent": float("nan")}, "bad_rake_percent"),
        ({"phrase": "?!"}, "bad_phrase"),
        ({"phrase": ""}, "bad_phrase"),
    ],
)
def test_a_bad_setup_is_refused(change, code):
    with pytest.raises(InvalidSetup) as refusal:
        start(**{"phrase": "Red herring", **change})
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("tier", "lengths"),
    [("short", range(8, 21)), ("medium", range(21, 41)), ("long", range(41, 201))],
)
def test_the_bank_fills_each_tier_and_the_seed_draws_from_it(tier, lengths):
    phrases = {phrase.text for phrase in starter_bank(tier).values()}
    assert len(phrases) >= 100
    assert all(len(text) in lengths and set(fold(text)) <= set(KEYS) for text in phrases)
    drawn = [game.start(options={"tier": tier}, seed=n % 10)[0].state.phrase for n in range(20)]
    assert drawn[:10] == drawn[10:]
    assert len(set(drawn)) > 5
    assert set(drawn) <= phrases


def test_a_playout_forgets_the_hidden_letters_and_keeps_the_rest():
    match = guessed(start("Red herring"), "ez")
    imagined = [match.playout(0, seed).state for seed in range(5)]
    assert {state.masked for state in imagined} == {"_e_ _e_____"}
    assert len({state.phrase for state in imagined} - {"Red herring"}) == 5
    assert not any("z" in state.phrase for state in imagined)


@pytest.mark.parametrize("tier", CLEAN_WIN)
def test_the_pages_quote_the_rules_figures(tier):
    figure = f"{float(CLEAN_WIN[tier]):g}"
    assert f'"{tier}": pays({figure})' in game.board.with_name("options.html").read_text("utf-8")
    assert f" {figure} on a {tier}" in game.board.with_name("rules.html").read_text("utf-8")
