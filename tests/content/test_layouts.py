"""Questions and phrases as other programs lay them out."""

import csv
import io
import json
from datetime import date, time, timedelta

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from parlour.content.cell_formats import shown
from parlour.games.trivia import game
from tests.content.commands import workbook

Q = "How many legs has an ant?"
ANT = f"easy,{Q},Six,Four,Eight,Ten"
OPTIONS = ["Four", "Six", "Eight", "Ten"]
LETTERED = f"question,A,B,C,D,answer\n{Q},Four,Six,Eight,Ten,"
ONE_CELL = f"question,correct_answer,incorrect_answers\n{Q},Six,"
KAHOOT = (
    "Quiz template,,,\n,,\n,Question - max 120 characters,"
    + "".join(f"Answer {n} - max 75 characters," for n in range(1, 5))
    + "Time limit (sec),Correct answer(s) - choose at least one\n"
    + f"1,{Q},Four,Six,Eight,Ten,20,2\n2,,"
)
LAYOUTS = {
    "Kahoot": KAHOOT,
    "Kahoot's workbook": workbook(Notes=[["Ours"]], Quiz=csv.reader(KAHOOT.splitlines())),
    "Blooket": 'Question #,Question Text,Answer 1,Answer 2,"Answer 3\n(Optional)",'
    '"Answer 4\n(Optional)",Time Limit (sec),"Correct Answer(s)\n(Only include Answer #)"\n'
    f"1,{Q},Four,Six,Eight,Ten,20,2\n2,,,,,,,",
    "Quizizz": "Question Text,Question Type,Option 1,Option 2,Option 3,Option 4,Option 5,"
    f"Correct Answer,Time in seconds\n{Q},Multiple Choice,Four,Six,Eight,Ten,,2,30",
    **{f"named {each}": LETTERED + each for each in ("six", "b", "B) Six", "Option B")},
    "lettered options": f"question,options,answer\n{Q},A) Four|B) Six|C) Eight|D) Ten,B",
    "columns moved": "Option 3,Option 1,correct,question,Option 4,Option 2\n"
    f"Eight,Four,B,{Q},Ten,Six",
    "a column deleted": f"question,A,C,D,E,answer\n{Q},Four,Six,Eight,Ten,C",
    "a remark": f"question,answer,answer (why),wrong,wrong,wrong\n{Q},Six,So,Four,Eight,Ten",
    "wrong_one": f"question,right,wrong_one,wrong_two,wrong_three\n{Q},Six,Four,Eight,Ten",
    "Python list": ONE_CELL + "\"['Four', 'Eight', 'Ten']\"",
    "NumPy list": ONE_CELL + "['Four' 'Eight' 'Ten']",
    "JSON list": ONE_CELL + '"[""Four"",""Eight"",""Ten""]"',
    "commas": ONE_CELL + '"Four, Eight, Ten"',
    "bars": ONE_CELL + "Four|Eight|Ten",
    "numbered difficulty": f"question,correct,wrong1,wrong2,wrong3,level\n{Q},Six,Four,Eight,Ten,1",
    "Markdown": f"| Question | Answer | Wrong 1 | Wrong 2 | Wrong 3 |\n|---|---|---|---|---|\n"
    f"| {Q} | Six | Four | Eight | Ten |",
    "Aiken": f"{Q}\nA) Four\nB) Six\nC) Eight\nD) Ten\nANSWER: B",
    "Aiken as typed": f"1. {Q}\n\na. Four\nb. Six\nc. Eight\nd. Ten\n\nCorrect answer: b\n",
    "The Trivia API": json.dumps(
        [
            {
                "question": {"text": Q},
                "correctAnswer": "Six",
                "incorrectAnswers": ["Four", "Eight", "Ten"],
            }
        ]
    ),
    "JSON options": json.dumps(
        {"questions": [{"question": Q, "choices": OPTIONS, "answer": "Six"}]}
    ),
    "JSON marks": json.dumps(
        {"question": Q, "answers": [{"text": each, "correct": each == "Six"} for each in OPTIONS]}
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_question(host, layout):
    assert (
        "Added 1, already had 0, refused 0." in host.load(LAYOUTS[layout], "--tier", "easy").output
    )
    assert host.questions() == [ANT]


@pytest.mark.parametrize(
    ("rows", "flags", "rights"),
    [
        (["A?,2,3,4,2", "B?,10,20,30,20"], [], ["2", "20"]),
        (["A?,2,3,4,2", "B?,10,20,30,3"], [], ["3", "30"]),
        (["A?,2,3,4,2", "B?,10,20,30,0"], [], ["4", "10"]),
        (["A?,2,3,4,2"], ["--answer-is", "number"], ["3"]),
        (["A?,a,b,c,c", "B?,x,y,z,y", "C?,p,q,r,r", "D?,7,8,9,2"], [], ["c", "y", "r"]),
    ],
)
def test_the_whole_file_tells_how_the_right_option_is_named(host, rows, flags, rights):
    host.load("\n".join(["question,a,b,c,correct", *rows]), "--tier", "easy", *flags)
    assert [row.split(",")[2] for row in host.questions()] == rights


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("question,a,b,c,correct\nA?,2,3,4,2", "With --answer-is text"),
        (json.dumps([{"question": Q, "options": OPTIONS, "answer": 1}]), "--answer-is index"),
        (LETTERED + '"A;C"', "more than one right answer"),
        ("question,correct,wrong1,wrong2\nIn 1990, who was PM?,Thatcher,Major", "run on into"),
        ("Вопрос,Ответ,Неверный\nКто?,Я,Ты", "--columns"),
        (LETTERED + "Seven", '"Seven" is none of its options'),
        (ONE_CELL + '"1,000,2,000"', "put | between"),
        (f"question,option 1,option 2\n{Q},Four,Six", "no column for the right answer"),
        (f"question,answer\n{Q},Six", "would be typed"),
        ('[{"riddle": "?", "correct": "a", "wrong": ["b"]}]', "no column for the question"),
        (f"{Q}\nA) Four\nC) Six\nANSWER: C", "Line 1: it is not followed by"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cause(host, data, cause):
    result = host.load(data, "--tier", "easy")
    assert (result.exit_code, host.db.exists()) == (1, False)
    assert cause in result.output


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (0.5, "0%", "50%"),
        (0.1 + 0.2, "General", "0.3"),
        (1e6, "General", "1000000"),
        (1234.5, '"$"#,##0.00_);("$"#,##0.00)', "$1,234.50"),
        (5, "#,##0\\ [$€-407]", "5 €"),
        (7, "000", "007"),
        (-2.5, '0.0" °C"', "-2.5 °C"),
        (1.75, "# ?/?", "1 3/4"),
        (date(1969, 7, 20), "mm-dd-yy", "20 July 1969"),
        (date(2026, 7, 4), "d-mmm", "4 July"),
        (date(1944, 6, 6), "dddd", "Tuesday"),
        (date(1944, 6, 6), "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Tuesday 6 June 1944"),
        (time(0, 3, 59, 400000), "mm:ss.0", "03:59.4"),
        (time(0, 0, 9, 580000), 's.00" s"', "9.58 s"),
        (timedelta(hours=26, minutes=5), "[h]:mm:ss", "26:05:00"),
        (timedelta(minutes=90), "[mm]:ss", "90:00"),
        (6.022e23, "0.00E+00", "6.02E+23"),
        (0.0009999, "0.00E+00", "1.00E-03"),
        (-5, "0;(0)", "(5)"),
        (-5, "0;[Red]0", "-5"),
        (0.5, "# ?/8", "4/8"),
        (2, "0.0#", "2.0"),
        (42, 'General" km"', "42 km"),
        (time(13, 5), "h:mm AM/PM", "1:05 PM"),
    ],
)
def test_a_workbooks_cell_is_read_as_it_is_shown(value, form, text):
    assert shown(value, form) == text


def test_a_workbooks_row_is_read_as_it_is_shown_or_refused(host):
    def small(text, run, place="superscript"):
        return CellRichText(text, TextBlock(InlineFont(vertAlign=place), run))

    rows = [
        ["category", "question", "correct", "wrong", "notes"],
        ["Maths", "Which?", small("10", "-3"), small("CO", "2", "subscript"), "=1+1"],
        [None, "When?", small("1", "st"), 2],
        ["Maths", "Sum?", "=2+2", 5],
        ["Maths", "Power?", small("2", "Q"), 5],
        ["Maths", "Phone?", (5551234, "000-0000"), 5],
        ["Maths", "Where?", "Paris", "#N/A"],
    ]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Quiz=rows)), rich_text=True)
    book.active.merge_cells("A2:A3")
    book.save(file := io.BytesIO())
    report = host.load(file.getvalue(), "--tier", "easy").output
    for cause in ("C4 has a formula", 'C5 has "Q"', "C6 has the format", "D7 has the error"):
        assert cause in report
    assert host.questions() == ["easy,When?,1st,2", "easy,Which?,10⁻³,CO₂"]
    assert host.content("export").stdout.count("Maths") == 2
    lone = workbook(One=[["Red herring"], ["=A1"]])
    assert "cell A2 has a formula" in host.load(lone, game="hangman").output


def test_a_row_that_a_comma_may_have_split_is_asked_about(host):
    rows = ["easy,Metres in a km?,1,000,100,10", "easy,Name a song,Who Are You?,Help"]
    assert "With --commas join" in host.sheet(*rows) and not host.db.exists()
    host.sheet(*rows, flags=["--commas", "join"])
    assert host.questions() == ["easy,Metres in a km?,1,000,100,10", rows[1]]
    assert '"1,000"' in host.content("export").stdout


def test_a_comment_is_counted_and_a_number_is_not_one(host):
    report = host.load("# Our own\n#1 with a bullet", name="a.txt", game="hangman").output
    assert "Skipped as comments, for starting with #: 1." in report
    assert host.phrases() == ["#1 with a bullet"]


def test_a_workbook_gives_every_sheet_with_a_header(host):
    header = ["question", "correct", "wrong1", "wrong2"]
    halves = ["Half?", (0.5, "0%"), (0.05, "0%"), 2, "a remark"]
    host.load(workbook(One=[header, halves], Two=[[], header, ["B?", 1, 2, 3]]), "--tier", "hard")
    assert host.questions() == ["hard,B?,1,2,3", "hard,Half?,50%,5%,2"]


@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1251", "easy,Какой город является столицей России?,Москва,Казань,Самара"),
        ("cp1253", "easy,Ποια είναι η πρωτεύουσα της Ελλάδας;,Αθήνα,Πάτρα,Βόλος"),
        ("cp932", "easy,日本の首都はどこですか,東京,大阪,京都"),
        ("cp1252", "easy,¿Qué es mañana?,Lunes,Sábado,Miércoles"),
    ],
)
def test_a_code_page_is_detected(host, encoding, row):
    host.load(f"difficulty,question,correct,wrong1,wrong2\n{row}".encode(encoding))
    assert host.questions() == [row]


def test_a_wrong_guess_shows_in_the_report_and_the_flag_mends_it(host):
    data = "Red herring\nCafé crème\n".encode() + b"It\x92s a small world"
    report = host.load(data, "--dry-run", game="hangman").output
    assert "Encoding: windows-1252" in report and "CafÃ©" in report
    assert "Line 3 is not" in host.load(data, "--encoding", "utf-8", game="hangman").output
    assert "no encoding called" in host.load(data, "--encoding", "elvish", game="hangman").output
    host.load("Off to Bogotá".encode("mac-roman"), "--encoding", "mac-roman", game="hangman")
    assert host.phrases() == ["Off to Bogotá"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", 'Hangman phrase,Category\r\nBreak a leg,Idiom\r\n"Ready, steady, go",Sport'),
        ("a.txt", "Topic;Answer\nIdiom;Break a leg\nSport;Ready, steady, go"),
        ("a.csv", "Friday's list\nPhrases\nBreak a leg\nReady, steady, go"),
        ("a.csv", 'Break a leg,,\n,,\n"Ready, steady, go",,'),
        ("a.csv", 'sep=,\nBreak&nbsp;a leg\n"Ready, steady,\ngo"'),
        ("a.txt", "1. Break a leg\n2. Ready, steady, go"),
        ("a.json", '{"ours": ["Break a leg", {"phrase": "Ready, steady, go"}]}'),
        ("a.xlsx", workbook(A=[["No", "Phrase"], [1, "Break a leg"], [2, "Ready, steady, go"]])),
        ("a.xlsx", workbook(A=[["Break a leg"], [], ["Ready, steady, go"]])),
    ],
    ids=range(9),
)
def test_each_layout_gives_the_same_phrases(host, name, data):
    assert "refused 0." in host.load(data, game="hangman", name=name).output
    assert host.phrases() == ["Break a leg", "Ready, steady, go"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Break a leg,Idiom\nRed herring,Fish", "--columns phrase=1"),
        ("Category\nGeography", 'Its one column is "Category"'),
        ('// Ours, from May\n["Break a leg"]', "The JSON is broken"),
    ],
)
def test_what_is_no_list_of_phrases_is_refused(host, data, cause):
    result = host.load(data, game="hangman")
    assert result.exit_code == 1 and cause in result.output


@pytest.mark.parametrize(
    "data", ["\n\nBreak a leg\nRed herring", "\n1. Break a leg\n2. Red herring"]
)
def test_a_line_that_may_be_a_title_is_asked_about(host, data):
    assert "With --first-row headings" in host.load(f"Friday's list{data}", game="hangman").output
    host.load(f"Friday's list{data}", "--first-row", "headings", game="hangman")
    assert host.phrases() == ["Break a leg", "Red herring"]


def test_all_of_the_above_stays_last_except_in_older_matches():
    answers = ["None of these.", "All of the above", "All Saints", "Oasis"]
    ladder = [{"category": "", "text": "Who?", "answers": answers, "correct": 1}] * 12

    def dealt(**house):
        return game.start(house={"ladder": ladder, **house}, seed=1)[0].state.questions

    assert {(q.answers[2:], q.correct) for q in dealt(keep_last=True)} == {((*answers[1::-1],), 2)}
    assert len({q.answers for q in dealt(keep_last=True)}) == 2
    assert len({q.correct for q in dealt()}) > 2
