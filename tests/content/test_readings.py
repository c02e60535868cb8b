"""Files that can be read in several ways are asked about, and those with one reading are not."""

import csv
import json

import pytest

from tests.content.commands import workbook

FROM_ZERO = """question,choice1,choice2,choice3,choice4,answer
Which metal is liquid at room temperature?,Iron,Tin,Mercury,Zinc,2
Which bird cannot fly?,Swift,Heron,Robin,Ostrich,3
Which planet has the widest rings?,Mars,Saturn,Venus,Mercury,1
"""
SUM_ROWS = "1 + 1?,4,3,2,1,2,20\n6 / 2?,3,1,2,4,3,20\n2 x 2?,4,2,6,8,4,20"
SUMS = f"Question,Option 1,Option 2,Option 3,Option 4,Correct answer,Time limit\n{SUM_ROWS}"
APART_ROWS = "1+1?,2,3,4,5\n5-4?,1,2,3,4\n6/2?,3,2,1,4\n"
APART = f"Question,Correct Answer,Option 1,Option 2,Option 3\n{APART_ROWS}"
ANSWER_FIRST = "Question,Answer,Option 2,Option 3,Option 4\n"
NO_HEADER = """Which river flows through Rome?,Arno,Po,Tiber,Adige,C
Which animal builds dams?,Otter,Beaver,Stoat,Vole,B
"""
ITALIAN = "domanda,opzione1,opzione2,opzione3,giusta\nCile?,Lima,Santiago,Quito,Santiago"
BLOOKET = (
    "Question #,Question Text,Answer 1,Answer 2,Answer 3,Answer 4,Time Limit (sec),"
    "Correct Answer(s)\n1,1 + 1?,4,2,3,1,20,2\n"
)
ANKI = """#separator:tab
#html:true
"<div class=""front"">
the lighthouse
</div>"\t"<div class=""back"">
der Leuchtturm
</div>"
"<div class=""front"">
the harbour
<br>[sound:harbour.mp3]
<br>noun
</div>"\t"<div class=""back"">
der Hafen
</div>"
"""


def flagged(question, right, *options, stale=None):
    """An object with a flag for each option, and an older key beside the flags."""
    labelled = dict(zip("abcd", [*options, None], strict=True))
    return {
        "question": question,
        "answers": {f"answer_{label}": each for label, each in labelled.items()},
        "correct_answers": {
            f"answer_{label}_correct": str(each == right).lower()
            for label, each in labelled.items()
        },
        "correct_answer": stale,
    }


def load(host, data, *flags):
    return host.load(
        data if isinstance(data, str | bytes) else json.dumps(data), "--tier", "easy", *flags
    )


def rights(host):
    return sorted(row[3] for row in [*csv.reader(host.content("export").stdout.splitlines())][1:])


@pytest.mark.parametrize(
    ("data", "answer", "expected"),
    [
        (FROM_ZERO, "--answer-is index", "Mercury Ostrich Saturn"),
        (FROM_ZERO, "--answer-is number", "Robin Mars Tin"),
        (SUMS, "--answer-is text", "2 3 4"),
        (APART, "--answer-is apart", "2 1 3"),
        (APART, "--answer-is number", "4 2 4"),
        (APART + "4-2?,2,1,2,3", "--answer-is apart", "2 1 3 2"),
        (ANSWER_FIRST + APART_ROWS, "--answer-is apart", "2 1 3"),
        (ANSWER_FIRST + "Peru?,Lima,Quito,Cusco,Ica\nLegs?,2,4,6,8", "--answer-is apart", "Lima 2"),
        ("question,a,b,answer\nA?,x,y,0\nB?,p,q,2", "--answer-is index", "x"),
        (BLOOKET + "2,B?,w,x,y,z,20,0", "--answer-is index", "3 w"),
        ("question,a,b,answer\nIs it?,True,False,0", "--answer-is text", "False"),
        (NO_HEADER, "--columns question=1,options=2+3+4+5,correct=6", "Tiber Beaver"),
        (ITALIAN, "--columns question=Domanda,options=2+3+4,correct=Giusta", "Santiago"),
        (ITALIAN, "--columns question=1,options=2+3+4,correct=5", "Santiago"),
        (
            "Frage;Gut;Falsch 1;Falsch 2\nWer?;Ich;Du;Er",
            "--columns question=1,correct=2,wrong=3+4",
            "Ich",
        ),
        ("Кто?\tЯ\tТы\tОн", "--columns question=1,correct=2,wrong=3+4", "Я"),
        (
            workbook(A=[["問題", "正", "誤"], ["誰?", "私", "君"]]),
            "--columns question=問題,correct=正,wrong=誤",
            "私",
        ),
        (
            [{"frage": "Wer?", "gut": "Ich", "rest": ["Du", "Er"]}],
            "--columns question=frage,correct=gut,wrong=rest",
            "Ich",
        ),
        ("question,answer,fel1,fel2\nWho?,Me,You,Him", "--columns wrong=fel1+fel2", "Me"),
        (
            "question,answer,correct,a,b\nWho?,A,B,You,Me",
            "--columns correct=correct,ignore=answer",
            "Me",
        ),
        ("300. Who directed it?\nA) Snyder\nB) Scott\nANSWER: A", "--numbers keep", "Snyder"),
        ("Friday's quiz\nWho?\nA) Me\nB) You\nANSWER: A", "--first-row headings", "Me"),
    ],
    ids=range(22),
)
def test_it_asks_and_the_flag_that_it_names_settles_it(host, data, answer, expected):
    asked = load(host, data)
    assert (asked.exit_code, host.db.exists()) == (1, False)
    assert (answer.split()[0] if "columns" in answer else f"With {answer} ") in asked.output
    assert load(host, data, *answer.split()).exit_code == 0
    assert rights(host) == sorted(expected.split())


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (FROM_ZERO + "Which is a fish?,Cod,Cow,Cat,Crow,0", "Mercury Ostrich Saturn Cod"),
        (FROM_ZERO + "Which is a fish?,Cow,Cat,Crow,Cod,4", "Tin Robin Mars Cod"),
        (BLOOKET, "2"),
        ("Frage;Antwort B;Antwort A;Lösung\nWer?;Ich;Du;A\nEis ist kalt.;;;WAHR", "Du True"),
        ("Frage;Richtige Antwort;Falsche Antwort 1\nNicht richtig?;falsch;gut", "falsch"),
        (
            "Pregunta,Opción 1,Opción 2,Respuesta correcta\n¿Chile?,Lima,Santiago,Santiago",
            "Santiago",
        ),
        ("Pregunta,Respuesta\nEl sol es frío.,Falso\nEl mar es salado.,verdadero", "False True"),
        ("Question,Frage,Correct,Richtig,Wrong\nWho?,Wer?,Me,Ich,You", "Me"),
        ("question,answer\nA?,T\nB?,f", "True False"),
        ("question,answer\nA?,T\nB?,F\nC?,TRUE\nD?,Yes", "True False True True"),
        ("question,a,b,c,answer\n1+1?,3,2,4,B\n2+2?,4,5,6,A", "2 4"),
        ("question,a,b,c,answer index\n1+1?,2,3,4,0", "2"),
        ("question,a,b,answer\nA?,5,6,2\nB?,7,8,1\nC?,Tin,Zinc,2", "6 7 Zinc"),
        ("question,a,b,answer\nA?,x,y,A\nB?,p,q,B\nC?,r,s,a\nD?,Io,Mars,B) Mars", "x q r Mars"),
        ('question,answer,wrong1,wrong2\n"Pick:Oslo, Rome or Bern?",Oslo,Rome,Bern', "Oslo"),
        ("question,a,b,answer\nA?,One,Two,B\nB?,Six,Ten,Six", "Two Six"),
        (
            [
                flagged("Which has pedals?", "Harp", "Cello", "Harp", "Banjo", stale="answer_a"),
                flagged("Which bears acorns?", "Oak", "Ash", "Elm", "Oak"),
            ],
            "Harp Oak",
        ),
        (
            "type,question,correct_answer\nboolean,Owls lay nuts.,FALSE\nboolean,Bees sting.,TRUE",
            "False True",
        ),
        (
            {
                "game": [
                    {
                        "question": "Yellow?",
                        "options": ["Banana", "Plum"],
                        "correct_option_index": 0,
                    }
                ]
            },
            "Banana",
        ),
        (
            [{"question": "Who?", "options": {"A": "Me", "C": "You", "D": "Him"}, "answer": "C"}],
            "You",
        ),
        (
            [{"question": "Who?", "options": {"1": "Me", "2": "You", "3": "Him"}, "answer": 2}],
            "You",
        ),
        ("question,answer,wrong\nA?,Me,You\nwrong,question,answer\nHim,B?,Her", "Me Her"),
        (
            "question,a,b,c,answer\nBlood?,A,O,A and B,O\n"
            "Vitamins?,A and D,B and C,C and K,A and D",
            "O A_and_D",
        ),
    ],
    ids=range(23),
)
def test_a_file_with_one_reading_is_never_asked_about(host, data, expected):
    assert "refused 0." in load(host, data).output
    assert rights(host) == sorted(each.replace("_", " ") for each in expected.split())


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"image": "knot.jpg"}, "it has a picture; the bank cannot play that, but a set at /quiz"),
        ({"question": {"text": "Which?", "imageUrl": "a.png"}}, "it has a picture"),
        ({"question": "Which? ![knot](knot.png)"}, "its text has a picture"),
        ({"answers": [{"text": "This", "image": "a.png"}, {"text": "That"}]}, 'it needs "a.png"'),
        ({"code": "print(1 // 2)"}, 'it needs "print(1 // 2)"'),
        ({"solution": [0, 1]}, "it has more than one right answer"),
        ({"solution": [0, 1, 0]}, "its key may be a flag for each option"),
        ({"type": "ordering"}, 'its type is "ordering"'),
        ({"answers": ["Whale", "Bat", "Both A and B"]}, "its answers must keep their order"),
        ({"answers": ["Whale", "Bat", "(a) and (b)"]}, "its answers must keep their order"),
        (
            {"type": "typed", "solution": None},
            "it has no wrong answers, so its answer would be typed",
        ),
        ({"solution": None, "answer": 0, "correct_index": 2}, "its two keys disagree"),
        ({"question": "Capital of MÃ©xico?"}, '"Capital of MÃ©xico?" looks garbled'),
    ],
    ids=range(13),
)
def test_a_row_that_the_bank_cannot_play_whole_is_refused_by_name(host, extra, cause):
    plain = {"question": "Fewest days?", "answers": ["February", "April", "June"], "solution": 0}
    rows = [plain | {"image": None}, plain | {"question": "Which?"} | extra]
    assert f"Question 2: {cause}" in load(host, {"subject": "Club", "questions": rows}).output
    assert rights(host) == ["February"]


def test_keys_that_fit_few_rows_are_not_taken_for_the_files_reading(host):
    """Here the options are the wrong answers, and one right answer only looks like a number."""
    sheet = "question,answer,option 1,option 2\nA?,Me,You,Him\nB?,Red,Blue,Grey\n1 + 1?,2,3,4"
    assert load(host, sheet).exit_code == 1
    load(host, sheet, "--columns", "wrong=3+4")
    assert rights(host) == ["2", "Me", "Red"]


def test_one_faulty_letter_does_not_make_the_letters_into_answers(host):
    report = load(host, "question,a,b,answer\nA?,Me,You,A\nB?,Red,Blue,B\nC?,Up,Down,E").output
    assert '"E" is none of its options' in report
    assert rights(host) == ["Blue", "Me"]


def test_answers_apart_on_one_sheet_do_not_make_another_sheets_letters_into_answers(host):
    header = ["question", "answer", "a", "b"]
    book = workbook(
        A=[header, ["Who?", "Me", "You", "Him"]], B=[header, ["Hue?", "B", "Red", "Tan"]]
    )
    assert '"B" only names an option' in load(host, book, "--answer-is", "apart").output
    assert rights(host) == ["Me"]


def test_a_lone_letter_among_truths_and_typed_answers_is_refused(host):
    report = load(host, "question,answer\nA?,TRUE\nFluorine?,F\nPeru?,Lima").output
    assert "Row 3: its answer may mean false, or the letter F" in report


def test_a_first_row_that_may_be_headings_is_asked_about(host):
    sheet, columns = "Land,Hauptstadt,Irrtum\nPeru,Lima,Quito", "question=1,correct=2,wrong=3"
    assert "With --first-row headings" in load(host, sheet, "--columns", columns).output
    load(host, sheet, "--columns", columns, "--first-row", "headings")
    assert host.questions() == ["easy,Peru,Lima,Quito"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("question=Frage,options=2+3,correct=5", 'It has no column "Frage"'),
        ("question=1,options=2+3,correct=9", 'It has no column "9"'),
        ("question=1,options=1+2,correct=5", "One column is named twice"),
        ("question=1,options=2,wrong=3,correct=5", "both options and wrong"),
        ("riddle=1", "The parts are question, correct"),
    ],
)
def test_a_slip_in_the_columns_is_named(host, columns, cause):
    result = load(host, ITALIAN, "--columns", columns)
    assert result.exit_code == 1 and cause in result.output


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        (["1984. Who"], ["1984. Who"]),
        (["1. A", "1984. B", "3. C"], ["1984. B", "A", "C"]),
        (["21. A", "22. 1066. B", "Q40: C"], ["1066. B", "A", "C"]),
    ],
)
def test_only_a_number_that_counts_the_questions_is_taken_off(host, starts, expected):
    load(host, "\n".join(f"{each}\nA) Yes\nB) No\nANSWER: A\nExplanation: So." for each in starts))
    assert [row.split(",")[1] for row in host.questions()] == expected


def test_initials_are_not_taken_for_letters(host):
    load(host, "question,a,b,answer\nWho?,A. Lincoln,B. Franklin,A\nWhat?,Tea,Jam,B")
    assert rights(host) == ["A. Lincoln", "Jam"]


def test_one_stray_byte_garbles_no_stored_row(host):
    data = "question,answer,wrong\nColombia?,Bogotá,Asunción\n".encode() + b"It\x92s?,Honey,Silk"
    assert 'Row 2: "BogotÃ¡" looks garbled' in load(host, data).output
    assert host.questions() == ["easy,It’s?,Honey,Silk"]


def test_xml_is_said_not_to_be_read(host):
    xml = '<?xml version="1.0"?>\n<quiz><questiontext><text>Deepest?</text>\n</questiontext></quiz>'
    assert "It is XML or HTML, which is not read" in load(host, xml).output


def test_the_bank_keeps_explanations_and_times_and_says_who_can_meet_them(host):
    report = load(host, "question,correct,wrong,explanation,time limit\nA?,x,y,Because,45").output
    assert "Anyone here can meet these questions" in report and "/quiz/sets" in report
    assert host.content("export").stdout.endswith("A?,x,y,,,Because,45\n")


@pytest.mark.parametrize("divider", ["/////", " - ", ": ", "::", " = "])
def test_flash_cards_give_their_terms_alone(host, divider):
    cards = f"spill the beans{divider}give away a secret\nhit the sack{divider}go to bed"
    assert "With --lines first" in host.load(cards, game="hangman", name="cards.txt").output
    host.load(cards, "--lines", "first", game="hangman", name="cards.txt")
    assert host.phrases() == ["hit the sack", "spill the beans"]


def test_an_export_from_anki_gives_no_markup(host):
    assert "--columns phrase=1" in host.load(ANKI, game="hangman", name="anki.txt").output
    report = host.load(ANKI, "--columns", "phrase=1", game="hangman", name="anki.txt").output
    assert "Row 4: its card has several lines" in report
    assert host.phrases() == ["the lighthouse"]


def test_columns_of_a_file_with_only_commas_are_refused(host):
    assert "rows are empty" in host.load(",", "--columns", "phrase=2", game="hangman").output
