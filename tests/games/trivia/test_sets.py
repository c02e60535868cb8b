"""Every kind of question, as a quiz set reads and writes it."""

import json

import pytest
from msgspec.structs import replace

from parlour.games.trivia import Question, game, read_questions, shuffled, write_questions
from parlour.plugin.content import Ambiguous, Unreadable, Upload

QUIZIZZ = """\
Question Text,Question Type,Option 1,Option 2,Option 3,Option 4,Option 5,Correct Answer,\
Time in seconds,Image Link,Answer explanation
Which knot is this?,Multiple Choice,Reef,Bowline,Hitch,,,2,45,knot.jpg,It makes a loop.
Which are even?,Checkbox,2,3,4,5,,"1,3",,,
Capital of Peru?,Fill-in-the-Blank,Lima,Ciudad de los Reyes,,,,,,,
Do you like it?,Poll,Yes,No,,,,,,,
Bees make honey.,Multiple Choice,FALSE,TRUE,,,,2,,,
"""
KINDS = [
    Question(
        "",
        "Which knot is this?",
        ("Reef", "Bowline", "Hitch"),
        1,
        picture="knot.jpg",
        explanation="It makes a loop.",
        seconds=45,
    ),
    Question("", "Which are even?", ("2", "3", "4", "5"), 0, also_correct=(2,)),
    Question("", "Capital of Peru?", ("Lima", "Ciudad de los Reyes"), 0, typed=True),
    Question("", "Bees make honey.", ("True", "False"), 0, keeps_order=True),
]


def read(data, **choices):
    data = data if isinstance(data, bytes) else data.encode()
    return read_questions(Upload("quiz", data, choices=choices))


def test_a_vendors_sheet_gives_each_kind_in_its_order():
    questions, refused = read(QUIZIZZ)
    assert questions == KINDS
    assert [*map(str, refused)] == ['Row 5: its type is "poll", which cannot be played here.']


def test_json_gives_each_kind():
    objects = [
        {"question": "Which knot is this?", "options": ["Reef", "Bowline", "Hitch"], "answer": "B"}
        | {"image": {"url": "knot.jpg"}, "explanation": "It makes a loop.", "time": 45},
        {
            "question": "Which are even?",
            "answers": [{"text": n, "correct": n % 2 == 0} for n in range(2, 6)],
        },
        {"question": "Capital of Peru?", "type": "typed", "answer": [*KINDS[2].answers]},
        {"question": "Bees make honey.", "answer": True},
    ]
    assert read(json.dumps(objects)) == (KINDS, [])


def test_a_row_whose_picture_did_not_come_is_refused():
    questions, refused = read_questions(Upload("quiz", QUIZIZZ.encode()), pictures={"reef.jpg"})
    assert questions == KINDS[1:]
    assert str(refused[0]) == 'Row 2: its picture "knot.jpg" did not come with it.'


def test_a_written_set_reads_back_exactly():
    awkward = [
        Question("=1+1", "007", ("1/2", "1E5", "TRUE", "&amp;", "_x000D_", "a|b"), 5, "Ours"),
        Question("", "Question", ("A) One", "B) Two", "Both A and B"), 2, weight=0),
        Question("", "1", ("false", "true"), 0, weight=2, explanation="One\n\nTwo"),
        Question("", "Type it", ("|x|", "1,2"), 0, typed=True, picture="0", seconds=300),
        Question("", "#N/A", ("2", "1", "3"), 2, also_correct=(0,), picture_description="Ã©"),
    ]
    assert read(write_questions([*KINDS, *awkward])) == ([*KINDS, *awkward], [])


def test_a_doubt_is_raised_until_it_is_settled():
    sheet = "question,a,b,c,answer\nWhich flies?,Ant,Bee,Cow,1"
    with pytest.raises(Ambiguous) as raised:
        read(sheet)
    rights = {each.value: each.rows[0]["correct"] for each in raised.value.readings}
    assert rights == {"number": "Ant", "index": "Bee"}
    assert read(sheet, answer_is="index")[0][0].correct == 1
    with pytest.raises(Unreadable, match="must be one of"):
        read(sheet, answer_is="luck")


@pytest.mark.parametrize(
    ("points", "weights"),
    [("0 1 2", [0, 1, 2]), ("none 1000 2000", [0, 1, 2]), ("2 5 double", [1, 1, 2])],
)
def test_points_count_only_on_a_scale_that_the_whole_column_fits(points, weights):
    rows = [f"Is it {each}?,Yes,No,{each}" for each in points.split()]
    questions, _ = read("\n".join(["question,correct,wrong,points", *rows]))
    assert [each.weight for each in questions] == weights


def test_shuffling_moves_every_right_answer_and_leaves_what_must_stay():
    ladder = [KINDS[1]] * 12
    dealt = game.start(house={"ladder": ladder}, seed=1)[0].state.questions
    assert len({each.answers for each in dealt}) > 3
    assert {frozenset(each.answers[at] for at in each.right_answers) for each in dealt} == {
        frozenset({"2", "4"})
    }
    for fixed in (KINDS[2], replace(KINDS[1], keeps_order=True)):
        assert shuffled(fixed, rng=None) == fixed


@pytest.mark.parametrize(
    "data", ["question,answer" + "\nA?,b" * 10_002, json.dumps([{}] * 10_001)], ids=["CSV", "JSON"]
)
def test_a_file_of_too_many_rows_is_refused(data):
    with pytest.raises(Unreadable, match="over 10,000 rows"):
        read(data)
