from parlour.games.escape import game
from tests.games.escape.test_rules import Table, refused
from tests.puzzles.examples import after, puzzle


def timed(*hints, **fields):
    second = puzzle("b", hints=[{"text": "Later", "after": 30}], unlock={"requires": ["a"]})
    return Table(puzzles=[puzzle("a", hints=list(hints)), second], finale="b", **fields)


def hints_at(table, at):
    table.match, _ = game.load(table.match.save()).tick(after(at))
    return [each["hints"] for each in table.view["puzzles"]]


def test_a_hint_appears_free_and_brings_those_before_it():
    table = timed({"text": "One", "penalty": 9}, {"text": "Two", "after": 60}, {"text": "Three"})
    assert table.view["puzzles"][0]["hint_at"] == after(60)
    assert hints_at(table, 59) == [[], []]
    assert hints_at(table, 9999) == [["One", "Two"], []]
    assert table.view["clock"]["penalty"] == 0


def test_a_timed_hint_is_had_early_only_at_a_price_or_from_the_host():
    table = timed({"text": "One", "after": 60, "penalty": 9}, {"text": "Two", "after": 90})
    table.hint("a", 1)
    assert refused(table.hint, "a", 2).code == "hint_not_due"
    table.host("push_hint", puzzle="a", tier=2)
    assert hints_at(table, 100) == [["One", "Two"], []]
    assert table.view["clock"]["penalty"] == 9


def test_its_time_starts_when_the_puzzle_opens_and_stands_in_a_pause():
    table = timed({"text": "Never", "after": 20}, minutes=1, wait_for_host=True)
    table.host("start", at=100)
    table.host("pause", at=110)
    table.host("skip", at=500, puzzle="a")
    table.host("add_time", at=600, seconds=60)
    table.host("resume", at=1000)
    table.host("add_time", at=1010, seconds=60)
    assert hints_at(table, 1029) == [[], []]
    assert hints_at(table, 1031) == [[], ["Later"]]
    hints_at(table, 1170)
    assert table.view["phase"] == "playing"
    hints_at(table, 1171)
    assert (table.view["phase"], table.view["clock"]["played"]) == ("out_of_time", 180)


def test_a_team_escapes_at_the_last_moment():
    table = timed(minutes=1)
    table.guess("a", "yes", at=30)
    table.guess("b", "yes", at=60)
    assert table.view["phase"] == "escaped"
