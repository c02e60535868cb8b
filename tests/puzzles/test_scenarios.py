import json
from pathlib import Path

import pytest

from parlour.puzzles import (
    Hint,
    InvalidScenario,
    Judgement,
    Outcome,
    Puzzle,
    Scenario,
    Unlock,
    json_schema,
    warnings_for,
)
from tests.puzzles.examples import lighthouse, puzzle, scenario


def faults_of(source):
    with pytest.raises(InvalidScenario) as caught:
        (Scenario.from_dict if isinstance(source, dict) else Scenario.from_json)(source)
    return caught.value.faults


def one(**fields):
    return scenario(puzzle(**fields))


def many(count):
    return [puzzle(f"p{number}") for number in range(count)]


def requiring(count, **unlock):
    required = [f"p{number}" for number in range(count)]
    return scenario(puzzle(unlock={"requires": required, **unlock}), *many(count))


FIRST = "$.puzzles[0]"
BOUNDS = {
    "$.puzzles": (1, 200, lambda n: {"id": "a", "puzzles": many(n)}),
    "$.id": (1, 64, lambda n: scenario(id="a" * n)),
    "$.title": (1, 200, lambda n: scenario(title="é" * n)),
    "$.intro": (0, 20_000, lambda n: scenario(intro="x" * n)),
    "$.ending": (0, 20_000, lambda n: scenario(ending="x" * n)),
    "$.minutes": (1, 10_080, lambda n: scenario(minutes=n)),
    "$.format": (1, 1, lambda n: scenario(format=n)),
    f"{FIRST}.id": (1, 64, lambda n: one(id="a" * n)),
    f"{FIRST}.title": (1, 200, lambda n: one(title="🔑" * n)),
    f"{FIRST}.body": (0, 20_000, lambda n: one(body="x" * n)),
    f"{FIRST}.answers": (1, 10, lambda n: one(answers=[f"a{i}" for i in range(n)])),
    f"{FIRST}.answers[0]": (1, 200, lambda n: one(answers=["x" * n])),
    f"{FIRST}.partials": (0, 20, lambda n: one(partials={f"a{i}": "No" for i in range(n)})),
    f"{FIRST}.partials[": (1, 200, lambda n: one(partials={"x" * n: "No"})),
    f"{FIRST}.partials.low": (1, 2000, lambda n: one(partials={"low": "x" * n})),
    f"{FIRST}.hints": (0, 10, lambda n: one(hints=[{"text": "Look"}] * n)),
    f"{FIRST}.hints[0].text": (1, 2000, lambda n: one(hints=[{"text": "x" * n}])),
    f"{FIRST}.hints[0].penalty": (0, 86_400, lambda n: one(hints=[{"text": "x", "penalty": n}])),
    f"{FIRST}.unlock.requires": (0, 50, requiring),
    f"{FIRST}.unlock.minimum": (1, 3, lambda n: requiring(3, minimum=n)),
    f"{FIRST}.unlock": (0, 3, lambda n: requiring(3, after_solves=n)),
}


@pytest.mark.parametrize("path", BOUNDS)
def test_each_bound_on_both_sides(path):
    least, most, build = BOUNDS[path]
    for size in (least, most):
        assert Scenario.from_dict(build(size)).order()
    has_a_below = least > 0 or build(-1) != build(0)
    for size in [most + 1, least - 1] if has_a_below else [most + 1]:
        (fault,) = faults_of(build(size))
        assert fault.path.startswith(path)


@pytest.mark.parametrize("name", ["a", "a1", "a-b_c", "a--9"])
def test_good_ids(name):
    assert Scenario.from_dict(one(id=name)).order() == [name]


@pytest.mark.parametrize("name", ["1a", "-a", "a-", "a_", "A", "a b", "é", "a\n", "a/b"])
def test_bad_ids(name):
    assert "is not an id" in faults_of(one(id=name))[0].message


def test_the_size_limit_counts_bytes():
    text = json.dumps(scenario(title="é"), ensure_ascii=False)
    fits = text + " " * (256 * 1024 - len(text.encode()))
    assert Scenario.from_json(fits) == Scenario.from_json(fits.encode())
    for source in (fits + " ", fits.encode() + b" "):
        assert "256 KiB" in faults_of(source)[0].message


def test_the_depth_limit():
    def nested(levels):
        return '{"id": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert "must be text" in faults_of(nested(8))[0].message
    assert "8 levels" in faults_of(nested(9))[0].message
    assert "8 levels" in faults_of("[" * 200_000)[0].message
    assert Scenario.from_json(json.dumps(scenario(title='"[[[[[[[[[[,]'))).title == '"[[[[[[[[[[,]'


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_a_file_from_a_windows_editor(encoding):
    text = json.dumps(lighthouse(), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    expected = Scenario.from_dict(lighthouse())
    assert Scenario.from_json(text.encode(encoding)) == expected
    assert Scenario.from_json("\ufeff" + text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"id": "a",\r\n "puzzles": [],\r\n}', "$: Line 2, column 15: Remove this trailing comma"),
        ('{"puzzles": [{}, {"answers": ["a",]}]}', "$.puzzles[1].answers: Line 1, column 34: Rem"),
        ('{"puzzles": [{"id": 1,\n"\\u0069d": 2}]}', "$.puzzles[0].id: Line 2, column 1: The key"),
        ('{"id": "a"\n "title": "b",}', "$: Line 2, column 2: A comma or a closing bracket"),
        ('{"id": “a”}', "$: Line 1, column 8: Use straight double quotation marks"),
        ('{\n// mine\n"id": "a"}', "$: Line 2, column 1: JSON has no comments"),
        ('{"id": "a\nb"}', "$: Line 1, column 10: Text must end"),
        ('{"id": "C:\\x"}', "$: Line 1, column 11: To put a backslash"),
        ('{\u00a0"id": "a"}', "$: Line 1, column 2: This is a special kind of space"),
        ('{"id": "a"', "$: Line 1, column 11: The file ends too soon"),
        ('{"minutes": ' + "9" * 5000 + "}", "$: A number in the file is far too long"),
        ("{\\rtf1\\ansi}", "$: This is a word processor's file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "$: This is not a text file"),
        (" \n", "$: The file is empty"),
        ("[]", "$: This must be an object"),
        ("```json\n{}\n```", "$: Line 1, column 1: Remove the lines of ```"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_is_named_with_its_place(text, expected):
    assert str(faults_of(text)[0]).startswith(expected)


def test_every_fault_is_told_at_once():
    bad = scenario(
        puzzle(answers=[1907], anwsers=[], judge="print"),
        {"id": "b", "answers": ["\ud800"], "hints": [{"text": " ", "penalty": True}]},
    )
    found = {fault.path: fault.message for fault in faults_of(bad)}
    assert list(found) == [
        "$.puzzles[0].answers[0]",
        "$.puzzles[0].anwsers",
        "$.puzzles[0].judge",
        "$.puzzles[1].answers[0]",
        "$.puzzles[1].hints[0].text",
        "$.puzzles[1].hints[0].penalty",
        "$.puzzles[1]",
    ]
    assert found["$.puzzles[0].anwsers"].endswith('Did you mean "answers"?')
    assert found["$.puzzles[1]"] == 'The field "title" is missing.'


def test_a_flood_of_faults_is_cut_short():
    assert len(faults_of(scenario(**{f"x{n}": 0 for n in range(20_000)}))) == 50


def test_a_scenario_survives_its_own_dict():
    original = Scenario.from_dict(lighthouse(**{"$schema": "scenario.schema.json"}))
    assert Scenario.from_dict(original.to_dict()) == original
    assert "Neap" not in repr(original) + repr(original.puzzles)


def test_a_scenario_built_in_python_has_the_same_bounds():
    with pytest.raises(InvalidScenario, match=r"\$.puzzles\[0\].hints\[0\].penalty"):
        Scenario("a", [Puzzle("a", "A", ["yes"], hints=[Hint("Look", -1)])])
    with pytest.raises(InvalidScenario, match="must be a Hint"):
        Scenario("a", [Puzzle("a", "A", ["yes"], hints=["Look"])])
    with pytest.raises(InvalidScenario, match="cannot require itself"):
        Scenario("a", [Puzzle("a", "A", ["yes"], unlock=Unlock(["a"]))])
    with pytest.raises(InvalidScenario, match="judge has no answers"):
        Scenario("a", [Puzzle("a", "A", ["yes"], judge=bool)])


def test_a_function_may_judge():
    def below_zero(text):
        return Judgement(Outcome.PARTIAL, "Colder.") if text == "0" else text.startswith("-")

    built = Scenario("a", [Puzzle("a", "A", judge=below_zero), Puzzle("b", "B", judge=str)])
    outcomes = [built.check("a", text).outcome for text in ("-4", "0", "4")]
    assert outcomes == ["correct", "partial", "wrong"]
    with pytest.raises(TypeError):
        built.check("b", "no")


@pytest.mark.parametrize("answer", ["-40", "−40", "3.14", "3,14", ".5", "C++", "F#", "½", "O-"])
def test_a_warning_where_the_default_loses_meaning(answer):
    (warning,) = warnings_for(Scenario.from_dict(one(answers=[answer])))
    assert warning.path == "$.puzzles[0].answers[0]"
    kept = one(answers=[answer], normalize={"keep_punctuation": True})
    assert warnings_for(Scenario.from_dict(kept)) == []


def test_no_warning_for_mere_spelling():
    answers = ["Morte-eau", "it's", "7:35", "Mr. Fox", "1,000", "Catch-22", "Help!"]
    assert warnings_for(Scenario.from_dict(one(answers=answers))) == []


def test_a_warning_for_a_puzzle_behind_the_finale():
    late = scenario(puzzle(), puzzle("b", unlock={"after_solves": 1}), finale="a")
    assert [each.path for each in warnings_for(Scenario.from_dict(late))] == ["$.puzzles[1].unlock"]


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs/reference/scenario.schema.json"
    assert json.loads(published.read_text("utf-8")) == json.loads(json.dumps(json_schema()))


def test_the_hosts_manual_has_a_playable_example():
    page = (Path(__file__).parents[2] / "docs/reference/scenario.md").read_text("utf-8")
    example = Scenario.from_json(page.split("```json")[1].split("```")[0])
    assert example.order() == ["trunk", "hatch"]


def test_the_search_for_slips_ends_at_the_first_bad_key(monkeypatch):
    loads, calls = json.loads, []
    monkeypatch.setattr(json, "loads", lambda text: calls.append(text) or loads(text))
    with pytest.raises(InvalidScenario, match="Line 1, column 2: A field's name"):
        Scenario.from_json("{" + ":" * 200_000)
    assert len(calls) == 2
