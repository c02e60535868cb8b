import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.puzzles import AnswerKey, InvalidAnswer, InvalidScenario, Normalizer

SAME = [
    ("Straße", "STRASSE"),
    ("abc123", "ＡＢＣ１２３"),
    ("Morte-eau", " morte eau! "),
    ("neap", "ne\u200ba\u00adp\x00\ufe0f"),
    ("Łódź", "lodz"),
    ("ISPARTA", "ısparta"),
    ("İstanbul", "istanbul"),
    ("Ærøskøbing", "aeroskobing"),
    ("Œuvre", "oeuvre"),
    ("Þórður", "thordur"),
    ("Đà Nẵng", "da nang"),
    ("Ħamrun", "hamrun"),
    ("Gəncə", "gence"),
    ("Ọ̀yọ́", "oyo"),
    ("Hawaiʻi", "hawaii"),
    ("Ὀδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
    ("ᾠδή", "ωδη"),
    ("Ёлка", "елка"),
    ("за́мок", "замок"),
    ("שָׁלוֹם", "שלום"),
    ("مُحَمَّد", "محمد"),
    ("أحمد", "احـــمد"),
    ("کتابی", "كتابي"),
    ("لاہور", "لاهور"),
    ("خانۂ", "خانہ"),
    ("زکوٰۃ", "زكوة"),
    ("Երևան", "ԵՐԵՎԱՆ"),
    ("ܫܠܵܡܵܐ", "ܫܠܡܐ"),
    ("ज़मीन", "जमीन"),
    ("അവൻ", "അവന്\u200d"),
    ("パン", "ﾊﾟﾝ"),
    ("パン", "ハ゜ン"),
    ("한글", unicodedata.normalize("NFD", "한글")),
    ("1907", "١٩٠٧"),
    ("1907", "१९०७"),
    ("12", "1️⃣2️⃣"),
    ("key", "key 🔑\U0001fae9"),
]

DIFFERENT = [
    ("パン", "ハン"),
    ("バン", "パン"),
    ("ビール", "ビル"),
    ("काम", "कम"),
    ("कुल", "कल"),
    ("पड़ना", "पडना"),
    ("কাল", "কল"),
    ("பல்", "பல"),
    ("ข้าว", "ขาว"),
    ("ປ່າ", "ປາ"),
    ("ការ", "ករ"),
    ("ကို", "က"),
    ("རི", "ར"),
    ("ދި", "ދަ"),
    ("мой", "мои"),
    ("їжа", "іжа"),
    ("ўсё", "усё"),
    ("ѓавол", "гавол"),
    ("بيت", "بنت"),
    ("강", "가"),
]


@pytest.mark.parametrize(("answer", "guess"), SAME)
def test_spellings_that_solve_each_other(answer, guess):
    assert AnswerKey([answer]).check(guess).outcome == "correct"
    assert AnswerKey([guess]).check(answer).outcome == "correct"


@pytest.mark.parametrize(("answer", "guess"), DIFFERENT)
def test_a_mark_that_makes_another_letter_stays(answer, guess):
    assert AnswerKey([answer]).check(guess).outcome == "wrong"
    assert AnswerKey([answer]).check(unicodedata.normalize("NFD", answer)).outcome == "correct"


@pytest.mark.parametrize(
    ("option", "answer", "right", "wrong"),
    [
        ("keep_accents", "Été", "E\u0301TÉ", "ete"),
        ("keep_accents", "Łódź", "łÓdź", "lódź"),
        ("keep_accents", "İzmir", "izmir", "ızmir"),
        ("keep_accents", "שָׁלוֹם", "שָׁלוֹם!", "שלום"),
        ("keep_punctuation", "-40", "− 40", "40"),
        ("keep_punctuation", "it's", "It’s", "its"),
        ("keep_punctuation", "1/2", "½", "12"),
        ("keep_punctuation", "❤️", "❤", "🔑"),
        ("keep_punctuation", "a≠b", "A ≠ B", "a=b"),
        ("keep_spaces", "a part", "  A \t\n part ", "apart"),
        ("keep_spaces", "a part", "a\tpart", "ap art"),
        ("keep_spaces", "don't go", "don´t - go", "don t go"),
    ],
)
def test_each_step_can_be_turned_off(option, answer, right, wrong):
    key = AnswerKey([answer], normalizer=Normalizer(**{option: True}))
    assert (key.check(right).outcome, key.check(wrong).outcome) == ("correct", "wrong")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(max_size=12), st.builds(Normalizer, st.booleans(), st.booleans(), st.booleans()))
@pytest.mark.slow
def test_how_a_keyboard_composes_text_never_matters(text, normalizer):
    forms = {normalizer(unicodedata.normalize(form, text)) for form in ("NFC", "NFD")}
    assert forms == {normalizer(text)}


def test_a_partial_brings_its_message():
    key = AnswerKey(["Neap"], {"low": "Which kind?"})
    assert (key.check("LOW!").outcome, key.check("LOW!").message) == ("partial", "Which kind?")
    assert key.check("high").message is None


@pytest.mark.parametrize("text", ["", "  ", "?!", "\u200b", "\u0301", "x" * 201, "a\ud800"])
def test_what_is_no_guess(text):
    with pytest.raises(InvalidAnswer):
        AnswerKey(["a"]).check(text)


def test_the_longest_guess():
    assert AnswerKey(["x" * 200]).check("X" * 200).outcome == "correct"


@pytest.mark.parametrize(
    ("answers", "partials", "words"),
    [
        (["🔑"], {}, "keep_punctuation"),
        (["a"], {"!": "No"}, "keep_punctuation"),
        (["Neap"], {"NEAP!": "No"}, 'same as the answer "Neap"'),
        (["a"], {"low": "No", "Low": "No"}, 'same as the partial "low"'),
        ([], {}, "at least one"),
        ("neap", {}, "must be a list"),
    ],
)
def test_keys_that_are_refused(answers, partials, words):
    with pytest.raises(InvalidScenario, match=words):
        AnswerKey(answers, partials)
