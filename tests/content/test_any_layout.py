"""Banks written in every layout come back exactly, or are asked about, and never as anything else.

The banks are made to be awkward: their answers are often small numbers or single letters, which
look like keys. Whenever a bank is asked about, the true answer must be among those offered.
"""

import csv
import io
import json
import random
from collections import Counter

import pytest

from parlour.games.trivia import read_questions
from parlour.games.trivia.content import content
from parlour.plugin.content import Ambiguous, Upload, workbook

pytestmark = pytest.mark.slow

POOLS = [
    ["0", "1", "2", "3", "4", "5", "6"],
    ["A", "B", "C", "D", "E", "O", "K"],
    ["Lima", "Bogotá", "La Paz", "São Paulo", "東京", "Köln", "Αθήνα"],
    ["1,000", "1/2", "-40", "007", "3.50", "1E5", "50%"],
    ["Paris, France", 'The "Boss"', "a; b", "=1+1", "<b>", "R&B", "It's"],
]
TEXTS = [
    "Which is no. {}?",
    "In 19{:02}, who won?",
    "{} + 1 = ?",
    "20{:02}. Who wrote it?",
    "Name {}",
]
KEYS = {
    "text": lambda options, at: options[at],
    "letter": lambda options, at: "ABCDEF"[at],
    "number": lambda options, at: str(at + 1),
    "index": lambda options, at: str(at),
}
TEMPLATES = {
    "Kahoot": "Question,Answer 1,Answer 2,Answer 3,Answer 4,Time limit (sec),Correct answer(s)",
    "Blooket": "Question #,Question Text,Answer 1,Answer 2,Answer 3,Answer 4,Time Limit (sec),"
    "Correct Answer(s)",
    "Quizizz": "Question Text,Question Type,Option 1,Option 2,Option 3,Option 4,Option 5,"
    "Correct Answer,Time in seconds",
}


def some_bank(rng, most_right):
    """Each question is its text, its options and the indexes of the right ones."""
    pools, bank = rng.sample(POOLS, rng.choice([1, 1, 2, 5])), []
    for number in range(rng.choice([1, 2, 3, 8])):
        options = rng.sample(rng.choice(pools), rng.randint(2, 4))
        right = rng.sample(range(len(options)), rng.randint(1, min(most_right, len(options) - 1)))
        bank.append((rng.choice(TEXTS).format(number * 3), options, sorted(right)))
    return bank


def padded(cells, width=4):
    return [*cells, *[""] * (width - len(cells))]


def saved(rng, rows):
    if rng.random() < 0.3:
        rows = [["Friday's quiz"], [], *rows]
    if rng.random() < 0.1:
        return workbook({"Quiz": rows})
    csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t|")).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def under_some_header(rng, english, parts, rows):
    """Gives a file with its columns in any order, under any headings or none, and its truth."""
    order = rng.sample(range(len(parts)), len(parts))
    language = rng.choice(["English", "English", "Welsh", None])
    header = english if language == "English" else [f"Colofn {n}" for n in range(len(parts))]
    truth = {
        "columns": ",".join(f"{part}={order.index(at) + 1}" for at, part in enumerate(parts)),
        "first_row": "headings" if language else "data",
        "commas": "separate",
    }
    rows = [header, *rows] if language else rows
    return saved(rng, [[row[at] for at in order] for row in rows]), truth


def with_options(rng, bank):
    way = rng.choice([*KEYS])
    labels = rng.choice([["A", "B", "C", "D"], [f"Option {n}" for n in range(1, 5)]])
    between = "|" if way == "text" else rng.choice([",", ";", ", ", " and "])
    rows = [
        [text, *padded(options), between.join(KEYS[way](options, at) for at in right), "20"]
        for text, options, right in bank
    ]
    header = ["Question", *labels, rng.choice(["Answer", "Correct answer"]), "Time limit"]
    parts = ["question", *["options"] * 4, "correct", "seconds"]
    data, truth = under_some_header(rng, header, parts, rows)
    return data, truth | {"answer_is": way}


def with_wrong_answers(rng, bank):
    rows = [
        [text, options[at], *padded([*options[:at], *options[at + 1 :]], 3)]
        for text, options, (at,) in bank
    ]
    header = ["question", "correct", "wrong1", "wrong2", "wrong3"]
    return under_some_header(rng, header, ["question", "correct", *["wrong"] * 3], rows)


def with_only_wrong_options(rng, bank):
    rows = [
        [text, options[at], *padded([*options[:at], *options[at + 1 :]], 3)]
        for text, options, (at,) in bank
    ]
    first = rng.choice([1, 2])
    header = ["Question", "Correct answer", *(f"Option {first + n}" for n in range(3))]
    data, truth = under_some_header(rng, header, ["question", "correct", *["options"] * 3], rows)
    return data, truth | {"answer_is": "apart"}


def with_a_list_in_a_cell(rng, bank):
    write = rng.choice([repr, json.dumps])
    rows = [
        [text, options[at], write([*options[:at], *options[at + 1 :]])]
        for text, options, (at,) in bank
    ]
    return saved(rng, [["question", "correct_answer", "incorrect_answers"], *rows]), {}


def in_a_template(rng, bank):
    name = rng.choice([*TEMPLATES])
    rows = [TEMPLATES[name].split(",")]
    for number, (text, options, right) in enumerate(bank, 1):
        key = ",".join(str(at + 1) for at in right)
        row = [text, *padded(options), "20", key]
        quizizz = [text, "Multiple Choice", *padded(options, 5), key, "20"]
        rows.append({"Kahoot": row, "Blooket": [str(number), *row], "Quizizz": quizizz}[name])
    return saved(rng, rows), None


def as_json(rng, bank):
    way, shape = rng.choice([*KEYS]), rng.choice(["list", "labelled", "marks", "wrong"])
    objects = []
    for text, options, right in bank:
        keys = [KEYS[way](options, at) for at in right]
        key = {"answer": keys if len(keys) > 1 else keys[0]}
        marks = [{"text": each, "correct": at in right} for at, each in enumerate(options)]
        wrong = [each for at, each in enumerate(options) if at not in right]
        rest = {
            "list": {"options": options} | key,
            "labelled": {"options": dict(zip("ABCD", options, strict=False))} | key,
            "marks": {"answers": marks},
            "wrong": {"correctAnswer": [options[at] for at in right], "incorrectAnswers": wrong},
        }
        objects.append({"question": text} | rest[shape])
    wrapped = rng.choice([objects, {"questions": objects}, {"app": {"round": objects}}])
    return json.dumps(wrapped, ensure_ascii=rng.random() < 0.5).encode(), {"answer_is": way}


def as_aiken(rng, bank):
    is_numbered, lines = rng.random() < 0.5, []
    for number, (text, options, right) in enumerate(bank, 1):
        lines += [f"{number}. {text}" if is_numbered else text]
        lines += [f"{letter}) {each}" for letter, each in zip("ABCD", options, strict=False)]
        lines += [f"ANSWER: {', '.join('ABCD'[at] for at in right)}", *[""] * rng.randint(0, 1)]
    return "\n".join(lines).encode(), None


def answered(read, data, truth, tally):
    """Reads the file, and answers truly whatever is asked. With no truth, nothing may be."""
    choices = {"tier": "easy"}
    while True:
        try:
            found = read(Upload("quiz", data, choices=choices))
        except Ambiguous as doubt:
            choice = doubt.readings[0].choice if doubt.readings else "columns"
            assert truth and choice not in choices, doubt
            choices[choice] = truth[choice]
            assert doubt.picker or truth[choice] in [each.value for each in doubt.readings]
        else:
            tally["asked" if len(choices) > 1 else "read"] += 1
            return found


def meaning(text, options, right):
    return text, sorted(options), sorted(options[at] for at in right)


@pytest.mark.parametrize(
    ("write", "most_right"),
    [
        (with_options, 1),
        (with_options, 3),
        (with_wrong_answers, 1),
        (with_only_wrong_options, 1),
        (with_a_list_in_a_cell, 1),
        (in_a_template, 3),
        (as_json, 1),
        (as_json, 3),
        (as_aiken, 2),
    ],
)
def test_a_bank_comes_back_exactly_or_is_asked_about(write, most_right):
    tally = Counter()
    for seed in range(120):
        rng = random.Random(seed)
        bank = some_bank(rng, most_right)
        data, truth = write(rng, bank)
        questions, refused = answered(read_questions, data, truth, tally)
        found = [meaning(each.text, each.answers, each.right_answers) for each in questions]
        assert (found, refused) == ([meaning(*each) for each in bank], []), (seed, data)
        if most_right == 1:
            items = [entry.item for entry in answered(content.read, data, truth, tally)]
            assert [meaning(each.text, each.answers, [0]) for each in items] == found, seed
    if write is not with_only_wrong_options:  # That reading is never taken without asking.
        assert tally["read"] > tally["asked"] / 3, "Asking about every file would be no answer."
