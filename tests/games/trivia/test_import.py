import base64
import csv
import html
import io
import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest

from parlour.games.trivia.commands import app
from tests.games.trivia.banks import api_question, import_bytes, run, stored

ROOT = Path(__file__).parents[3]
SAMPLE = (ROOT / "tests/data/trivia-sample.csv").read_text("utf-8")
HEADER, *ROWS = csv.reader(io.StringIO(SAMPLE))
OPENTDB = ROOT.parent / "shared/data/opentdb.json"


@pytest.fixture
def db(tmp_path):
    return tmp_path / "parlour.db"


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.skipif(not OPENTDB.exists(), reason="Open Trivia DB's questions are not here")
@pytest.mark.slow
def test_all_of_open_trivia_db_imports_once_and_reads_as_it_should(db):
    first, second = (run(app, "import", OPENTDB, "--db", db) for _ in range(2))
    assert "Added 5247, already had 3, refused 0." in first.output
    assert "Added 0, already had 5250, refused 0." in second.output
    questions = stored(db)
    assert Counter(q["in"].endswith("true-or-false") for q in questions) == {False: 4464, True: 783}
    assert {q["source"] for q in questions} == {"Open Trivia DB"}
    texts = {text for q in questions for text in (q["category"], q["text"], *q["answers"])}
    assert not [text for text in texts if re.search(r"&#?\w+;|^ | $|  ", text)]
    assert all(text.isprintable() for text in texts)
    assert {"<marquee></marquee>", "C++", "C#", "-40", "40"} <= texts


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(SAMPLE, id="plain"),
        pytest.param(table([HEADER, *ROWS], delimiter=";"), id="semicolons"),
        pytest.param("sep=;\r\n" + table([HEADER, *ROWS], delimiter=";"), id="sep line"),
        pytest.param(SAMPLE.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(SAMPLE.encode("cp1252"), id="Windows-1252"),
        pytest.param(table([HEADER, *ROWS], delimiter="\t").encode("utf-16"), id="Unicode text"),
        pytest.param("[Draft] Quiz night, 3 May,,,,,\n\n" + SAMPLE, id="title"),
        pytest.param(SAMPLE.replace("\n", "\n,,,,,,\n\n"), id="empty rows"),
        pytest.param(SAMPLE.replace("\n", ",,\r"), id="empty columns"),
        pytest.param(table([[f" {name.upper()} " for name in HEADER], *ROWS]), id="capitals"),
        pytest.param(table([[n, *row] for n, row in enumerate([HEADER, *ROWS])]), id="numbered"),
        pytest.param(table([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]), id="two sheets joined"),
        pytest.param(table([[*row[2:], *row[:2]] for row in [HEADER, *ROWS]]), id="reordered"),
        pytest.param(SAMPLE.replace("Who wrote the", "Who wrote\nthe"), id="two-line cell"),
        pytest.param(SAMPLE.replace('?",', '?" , '), id="spaces round cells"),
        pytest.param(f"```csv\n{SAMPLE}```\n", id="pasted from a chat"),
        pytest.param(SAMPLE.replace("Lima", "\x1b[1mLima\x1b[0m"), id="from a terminal"),
        pytest.param(SAMPLE.replace("easy", "Ｅasy."), id="tier as typed"),
        pytest.param(SAMPLE.replace("á", "&aacute;"), id="entities"),
        pytest.param(
            SAMPLE.replace("correct", "Correct Answer").replace("wrong", "Incorrect_answer_"),
            id="other names",
        ),
    ],
)
def test_csv_as_spreadsheets_save_it_gives_the_same_questions(db, saved):
    assert "Added 6, already had 0, refused 0." in import_bytes(app, db, saved).output
    found = [[q["in"], q["category"], q["text"], *q["answers"]] for q in stored(db)]
    assert found == sorted(ROWS, key=lambda row: row[2])
    assert {(q["correct"], q["source"]) for q in stored(db)} == {(0, "")}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("easy,Art,Which?,Paris,Rome,paris ,Oslo", "two answers are the same"),
        ("easy,Art,Which?,A\u00adb,c,Ab,d", "two answers are the same"),
        ("easy,Art,Which?,,a,b,c", "the right answer is empty"),
        ("easy,Art,,a,b,c,d", "the question is empty"),
        ("easy,Art,Which?,a", "it has 0 wrong answers"),
        ("tricky,Art,Which?,a,b,c,d", 'the difficulty is "tricky"'),
        (",Art,Which?,a,b,c,d", "the difficulty is missing"),
        ("easy,Art,Which, of these?,a,b,c,d", "it has more cells than the header"),
        ('easy,Art,"Which?,a,b,c,d', "a quote is out of place"),
        (f"easy,Art,{'x' * 401},a,b,c,d", "the question has 401 characters"),
    ],
)
def test_a_broken_row_is_named_and_the_rest_are_kept(db, row, reason):
    lines = ["A title", "", *SAMPLE.splitlines()]
    lines.insert(4, row)
    result = import_bytes(app, db, "\n".join(lines))
    assert result.exit_code == 0
    assert f"Row 5: {reason}" in result.output
    assert "Added 6, already had 0, refused 1." in result.output


def test_a_table_may_leave_out_the_tier_and_name_a_source(db):
    rows = [
        "question,answer,wrong,wrong,source",
        "Is the Sun a star?,TRUE,FALSE,,",
        "Which is cobalt?,Co,CO,Cb,Quiz night",
        "Which HTML entity is an ampersand?,&amp;,&and;,&at;,",
    ]
    import_bytes(app, db, "\n".join(rows), "--tier", "hard")
    assert [(q["in"], q["answers"], q["source"]) for q in stored(db)] == [
        ("hard-true-or-false", ["True", "False"], ""),
        ("hard", ["&amp;", "&and;", "&at;"], ""),
        ("hard", ["Co", "CO", "Cb"], "Quiz night"),
    ]


@pytest.mark.parametrize(
    "encode",
    [html.escape, quote, quote_plus, lambda text: base64.b64encode(text.encode()).decode()],
)
def test_each_of_the_apis_encodings_is_read(db, encode):
    text, answers = 'Is "100%" of Q&notes <b>bold</b>?', ["C++", "a b", "&amp;", "50%25"]
    result = api_question(encode(text), encode(answers[0]), [encode(x) for x in answers[1:]])
    result |= {"difficulty": encode("hard"), "category": encode("Art & Craft")}
    import_bytes(app, db, json.dumps({"response_code": 0, "results": [result]}))
    (question,) = stored(db)
    assert (question["text"], question["answers"]) == (text, answers)
    assert (question["in"], question["category"]) == ("hard", "Art & Craft")


@pytest.mark.parametrize(
    "shape", ["[A, B]", "A\nB", '{"results": [A]}\n{"results": [B]}', '[{"results": [A, B]}]']
)
def test_replies_may_be_joined(db, shape):
    text = re.sub("[AB]", lambda name: json.dumps(api_question(f"Is it {name[0]}?")), shape)
    import_bytes(app, db, text)
    assert [q["text"] for q in stored(db)] == ["Is it A?", "Is it B?"]


def test_a_broken_result_is_named_and_the_rest_are_kept(db):
    results = [api_question("Same?", "&#233;", ["é", "e"]), None, {"question": "Bare?"}]
    results += [api_question("How many?", 1.5, [2, 3])] * 2
    output = import_bytes(app, db, json.dumps({"results": results})).output
    assert re.findall(r"Question (\d):", output) == ["1", "2", "3"]
    assert "Added 1, already had 1, refused 3." in output
    assert stored(db)[0]["answers"] == ["1.5", "2", "3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("name,age\nAda,36", "No header"),
        ("question,text,correct,wrong", "two columns"),
        ('{"results": [\n{"question": ', "line 2"),
        ('// Ours\n{"results": []}', "JSON is broken at line 1"),
        ('{"hello": 1}', 'no "results"'),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
        (b"PK\3\4\0\0", "Save it as CSV"),
        pytest.param(b" " * 20_000_001, "over 20 MB", id="large"),
    ],
)
def test_a_file_that_cannot_be_read_says_why_and_makes_no_database(db, content, cause):
    result = import_bytes(app, db, content)
    assert (result.exit_code, db.exists()) == (1, False)
    assert cause in result.output
