import random
from collections import Counter
from itertools import permutations

import pytest

from parlour.puzzles import InvalidScenario, Progress, PuzzleEngine, Scenario, to_mermaid
from tests.puzzles.examples import NOW, puzzle, scenario


def needs(name, *required, **unlock):
    return puzzle(name, unlock={"requires": list(required), **unlock})


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (scenario(puzzle(), puzzle()), 'has the id "a" already'),
        (scenario(puzzle("tides"), needs("b", "tide")), 'Did you mean "tides"'),
        (scenario(finale="z"), r'\$.finale: No puzzle has the id "z"'),
        (scenario(needs("a", "a")), "cannot require itself"),
        (scenario(puzzle(), needs("b", "a", "a")), "listed twice"),
        (scenario(puzzle(), needs("b", "a", manual=True)), "no other condition"),
        (scenario(puzzle(), needs("b", after_solves=1, manual=True)), "no other condition"),
        (scenario(needs("a", minimum=1)), "lists only 0"),
        (scenario(needs("a", "b"), needs("b", "c"), needs("c", "a")), "a -> b -> c -> a"),
        (scenario(puzzle(), needs("b", after_solves=2), needs("c", "b")), "never open: b, c"),
    ],
)
def test_graphs_that_are_refused(values, words):
    with pytest.raises(InvalidScenario, match=words):
        Scenario.from_dict(values)


def test_of_many_unknown_ids_the_first_fifty_are_told():
    lost = [needs(f"p{n}", "tidse", f"x{n}") for n in range(100)]
    with pytest.raises(InvalidScenario, match='Did you mean "tides"') as refused:
        Scenario.from_dict(scenario(*lost, puzzle("tides")))
    assert len(refused.value.faults) == 50


def test_the_order_passes_over_the_declared_one():
    values = scenario(needs("a", "c"), needs("b", manual=True), puzzle("c"), needs("d", "c"))
    assert Scenario.from_dict(values).order() == ["b", "c", "d", "a"]


def test_the_longest_chain_declared_backwards():
    chain = [needs(f"p{n}", f"p{n + 1}") for n in range(199)] + [puzzle("p199")]
    assert Scenario.from_dict(scenario(*chain)).order() == [f"p{n}" for n in range(199, -1, -1)]


def random_unlocks(rng):
    names = "abcde"[: rng.randint(1, 5)]
    unlocks = {}
    for name in names:
        required = [other for other in names if other != name and rng.random() < 0.25]
        unlock = {"requires": required}
        if required and rng.random() < 0.5:
            unlock["minimum"] = rng.randint(1, len(required))
        if rng.random() < 0.3:
            unlock["after_solves"] = rng.randint(1, len(names))
        unlocks[name] = {"manual": True} if rng.random() < 0.15 else unlock
    return unlocks


def can_be_played_in(order, unlocks):
    for done, name in enumerate(order):
        required = unlocks[name].get("requires", [])
        met = len(set(required) & set(order[:done]))
        if met < unlocks[name].get("minimum", len(required)):
            return False
        if done < unlocks[name].get("after_solves", 0):
            return False
    return True


def brute_force(unlocks):
    strict = {name: {"requires": each.get("requires", [])} for name, each in unlocks.items()}
    if not any(can_be_played_in(order, strict) for order in permutations(unlocks)):
        return "require one another"
    if not any(can_be_played_in(order, unlocks) for order in permutations(unlocks)):
        return "never open"
    return "playable"


def test_random_graphs_agree_with_a_search_of_every_order():
    rng, verdicts = random.Random(5), Counter()
    for _ in range(600):
        unlocks = random_unlocks(rng)
        values = scenario(*(puzzle(name, unlock=each) for name, each in unlocks.items()))
        verdicts[verdict := brute_force(unlocks)] += 1
        if verdict != "playable":
            with pytest.raises(InvalidScenario, match=verdict):
                Scenario.from_dict(values)
            continue
        engine, progress = PuzzleEngine(Scenario.from_dict(values)), Progress()
        assert can_be_played_in(engine.scenario.order(), unlocks)
        for name in engine.scenario.order():
            if unlocks[name].get("manual"):
                progress = engine.open(progress, name, now=NOW).progress
            progress = engine.guess(progress, name, "yes", team="t", now=NOW).progress
        assert engine.view(progress)["completed"]
    assert len(verdicts) == 3 and min(verdicts.values()) > 50


def test_mermaid_names_each_condition_and_escapes_titles():
    values = scenario(
        puzzle("end", title='A "<b>"]'),
        needs("b", manual=True),
        needs("c", "end", "b", minimum=1),
        needs("d", "c", after_solves=3),
        finale="d",
    )
    assert to_mermaid(Scenario.from_dict(values)).splitlines() == [
        "flowchart TD",
        '    p1["A #34;#60;b#62;#34;#93;"]',
        '    p2["Puzzle b (the host opens it)"]',
        '    p3["Puzzle c (any 1 of 2)"]',
        '    p4["Puzzle d (after 3 solved, finale)"]',
        "    p1 -.-> p3",
        "    p2 -.-> p3",
        "    p3 --> p4",
    ]
