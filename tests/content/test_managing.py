"""Correcting, listing, exporting, removing and undoing."""

import sqlite3
from contextlib import closing

import pytest

from parlour.games.hangman.bank import Phrase
from parlour.games.trivia.bank import Question
from tests.content.commands import Host

CAPITAL = "easy,What is the capital of Australia?,Sydney,Perth,Canberra,Darwin"
FRUIT = "easy,Which of these is a fruit?,Apple,Carrot,Potato,Onion"
ANT = "easy,How many legs has an ant?,Six,Four,Eight,Ten"
SWAPPED = "easy,What is the capital of Australia?,Canberra,Perth,Sydney,Darwin"
CORRECTIONS = [
    SWAPPED,
    CAPITAL.replace("Sydney", "Hobart"),
    CAPITAL.replace("Perth", "Pert"),
    CAPITAL.replace("capital", "captial"),
    CAPITAL.replace("What", "Waht").replace("Sydney", "Sidney"),
    CAPITAL.replace("easy", "hard"),
]


@pytest.mark.parametrize("name", ["quiz.csv", "quiz (final).csv"])
@pytest.mark.parametrize("corrected", CORRECTIONS)
def test_a_sheet_corrects_its_questions_and_undo_restores_them(host, corrected, name):
    host.sheet(CAPITAL, FRUIT, ANT)
    report = host.sheet(corrected, FRUIT, ANT, name=name)
    assert "Added 0, corrected 1, already had 2, refused 0." in report
    assert host.questions() == sorted([corrected, FRUIT, ANT])
    assert f"import of {name}" in host.content("undo").output
    assert host.questions() == sorted([CAPITAL, FRUIT, ANT])


def test_a_correction_says_what_it_was_and_a_dry_run_stores_nothing(host):
    assert "Added 1" in host.sheet(CAPITAL, flags=["--dry-run"])
    assert not host.db.exists()
    host.sheet(CAPITAL)
    report = host.sheet(SWAPPED, flags=["--dry-run"])
    assert "(was correct: Sydney; wrong2: Canberra)" in report
    assert f"Database: {host.db}\nEncoding: ascii\nColumns: difficulty" in report
    for command in (["undo"], ["remove", "--all"]):
        assert "dry run" in host.content(*command, "--dry-run").output
    assert host.questions() == [CAPITAL]


@pytest.mark.parametrize("name", ["quiz.csv", "other.csv"])
@pytest.mark.parametrize("answers", ["Pear,Leek,Beet,Kale", "Pear,Carrot,Potato,Onion"])
def test_another_banks_question_with_the_same_words_stays(host, name, answers):
    host.sheet(CAPITAL, FRUIT, ANT)
    theirs = [f"easy,Which of these is a fruit?,{answers}", "easy,A?,a,b,c", "easy,B?,d,e,f"]
    assert "from another sheet" in host.sheet(*theirs, name=name)
    assert host.questions() == sorted([CAPITAL, FRUIT, ANT, *theirs])
    theirs[0] = theirs[0].replace("Pear", "Plum")
    host.sheet(*theirs, name=name)
    assert host.questions() == sorted([CAPITAL, FRUIT, ANT, *theirs])


def test_a_question_that_two_banks_share_outlives_a_change_in_one(host):
    host.sheet(CAPITAL, FRUIT, ANT)
    host.sheet(FRUIT, "easy,A?,a,b,c", "easy,B?,d,e,f", name="other.csv")
    host.sheet(CAPITAL, FRUIT.replace("Apple", "Pear"), ANT)
    assert {FRUIT, FRUIT.replace("Apple", "Pear")} < {*host.questions()}


def test_a_near_twin_is_no_correction_and_a_dropped_row_is_named(host):
    twins = ["easy,Is 13 odd?,True,False", "easy,Capital of Austria?,Vienna,Bern,Rome"]
    host.sheet(FRUIT, ANT, *twins)
    more = ["easy,Is 15 odd?,True,False", "easy,Capital of Australia?,Canberra,Bern,Rome"]
    report = host.sheet(FRUIT, ANT, *more)
    assert "Is 13 odd?" in report.partition("No longer in this sheet")[2]
    assert len(host.questions()) == 6


def test_what_an_earlier_release_stored_keeps_its_keys_and_can_be_corrected(host):
    assert Question("Any", "Who?", ("Ada", "Bo"), 0).key == "a8bafd902365fb95fab6"
    assert Phrase("Το νερό τρέχει, पानी").key == "cad5d1fdbb52c9410f53"
    host.sheet(CAPITAL, SWAPPED, FRUIT, ANT)
    with closing(sqlite3.connect(host.db)) as database, database:
        database.execute("DELETE FROM documents")
    assert host.content("undo").exit_code == 1
    host.sheet(SWAPPED, FRUIT, ANT.replace("legs", "leggs"))
    assert host.questions() == sorted([SWAPPED, FRUIT, ANT.replace("legs", "leggs")])


def test_phrases_are_corrected_too(host):
    host.load("Brake a leg\nCafe society\nRed herring", game="hangman", name="ours.txt")
    host.load("Break a leg\nCafé society\nRed herring", game="hangman", name="ours.txt")
    assert host.phrases() == ["Break a leg", "Café society", "Red herring"]


def test_list_remove_and_undo_on_each_database(db, tmp_path):
    host = Host(tmp_path, db)
    host.sheet(CAPITAL, "easy,Where is Bogotá?,Colombia,Peru,Chile")
    host.sheet(*(f"hard,Is it {n}?,Yes,No,Never" for n in range(600)), name="many.csv")
    found, total = host.content("list", "BOGOTA", "where").output.splitlines()
    assert "Colombia" in found and total.startswith("Found 1 in ")
    assert host.content("remove").exit_code == 2
    assert "none was removed" in host.content("remove", found.split()[0], "nonsense").output
    assert "Removed 1 " in host.content("remove", found.split()[0]).output
    assert "Found 600 " in host.content("list", "--from", "many.csv").output
    assert "back the removal at" in host.content("undo").output
    assert "Found 1 " in host.content("list", "bogota").output
    assert "added 600" in host.content("undo").output
    assert "Removed 1 " in host.content("remove", "--search", "bogota").output
    assert host.questions() == [CAPITAL]


def test_an_export_imports_as_the_same_bank_and_runs_no_formula(host, tmp_path):
    host.load(
        '[{"question": "=1+1, or \\"so\\"?", "correct_answer": "-40", "difficulty": "hard",'
        ' "incorrect_answers": ["@home", "&amp;lt;", "+a", "\'-\'", "a|b"]},'
        ' {"question": "Which?", "correct_answer": "a", "incorrect_answers": ["b; c", "5", "007"],'
        ' "difficulty": "easy"}]'
    )
    phrases = '"# is a hash"\n"""Quoted"" words"\nReady,steady,go\n1. is the first\nHangman phrase'
    host.load(phrases, game="hangman", name="ours.txt")
    assert len(host.phrases()) == 5
    (tmp_path / "other").mkdir()
    other = Host(tmp_path / "other")
    for game in ("hangman", "trivia"):
        exported = host.content("export", game=game).stdout
        other.load(exported, game=game, name="export")
        listed = [
            each.content("list", game=game).output.splitlines()[:-1] for each in (host, other)
        ]
        assert listed[0] == listed[1]
    assert exported.startswith("difficulty,category,question,correct,wrong1,wrong2,wrong3")
    assert not [start for start in (',"=', ",@", ",+") if start in exported]


def test_removing_a_file_leaves_what_another_has_and_undo_takes_the_removal_back(host):
    host.sheet(CAPITAL, FRUIT, name="monday.csv")
    host.sheet(FRUIT, ANT, name="friday.csv")
    assert (
        "Kept 1 that monday.csv has too." in host.content("remove", "--from", "friday.csv").output
    )
    assert host.questions() == sorted([CAPITAL, FRUIT])
    assert "Files: monday.csv." in host.content("list", "--from", "friday.csv").output
    assert "back the removal of friday.csv" in host.content("undo").output
    assert host.questions() == sorted([CAPITAL, FRUIT, ANT])
    for name in ("friday.csv", "monday.csv"):
        host.content("remove", "--from", name)
    assert host.questions() == []


def test_a_known_sheet_is_a_change_only_under_a_new_name_or_in_a_new_order(host):
    for name, rows in (("a.csv", [FRUIT, ANT]), ("a.csv", [FRUIT, ANT]), ("b.csv", [ANT])):
        host.sheet(*rows, name=name)
    assert "import of b.csv" in host.content("undo").output
    assert len(host.questions()) == 2
    assert "which added 2" in host.content("undo").output
