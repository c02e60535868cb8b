"""What makes "no faults" worth something: boards, invariants, endings and unrun lines."""

import time
from functools import cache
from itertools import count
from threading import Event

import pytest

import parlour
from parlour import Anytime, Game, Move, Result, State, ask, flow
from parlour.bots import Search, choose
from parlour.engine.play import watchdog
from parlour.testing import Fault, check, start

pytestmark = pytest.mark.slow


class Table(State):
    steps: int = 0
    chips: int = 10


class Step(Move):
    n: int


class OfferDraw(Move):
    pass


class Answer(Move):
    accept: bool


class Leave(Move):
    pass


def game_of(play, view=lambda table, seat: table, **more):
    return Game("g", seats=2, setup=lambda _: Table(), play=play, view=view, **more)


def fault_in(game, **arguments):
    with pytest.raises(Fault) as caught:
        check(game, **arguments)
    return caught.value


@flow
async def three_steps(table):
    for turn in range(3):
        move = await ask("step", turn % 2, Step, options=[Step(0), Step(1)])
        table.steps += 1
        table.chips += move.n * (turn == 1)
    return Result([0])


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("board.html", "\n{% if view.steps %}", 'board.html", line 2'),
        ("board.html", "{{ 1 // (seat - 1) if seat is not none }}", "for seat 1"),
        ("board.html", "{{ seat + 1 }}", "for a spectator"),
        ("board.html", "{{ view.winner.name if result }}", "no attribute 'winner'"),
        ("host.html", "{{ view.nothing.at_all }}", "host.html cannot be drawn"),
        ("rules.html", "{{ settings.rake_percent|nonsense }}", "rules.html cannot be drawn"),
    ],
)
def test_a_page_that_cannot_be_drawn_is_a_fault(name, text, words, tmp_path):
    (tmp_path / "board.html").write_text("")
    (tmp_path / name).write_text(text)
    fault = fault_in(game_of(three_steps, board=tmp_path / "board.html"), matches=3)
    assert fault.kind == "board"
    assert words in str(fault)
    assert "jinja2/" not in str(fault)


def keeps_its_chips(table):
    assert table.chips == 10, "chips were made"


@pytest.mark.parametrize(
    ("invariant", "words"),
    [(lambda table: table.chips == 10, "is false after step 3"), (keeps_its_chips, "were made")],
)
def test_the_invariant_is_asked_after_every_step(invariant, words):
    game = game_of(three_steps, invariant=invariant)
    fault = fault_in(game, matches=20)
    assert (fault.kind, len(fault.script.steps)) == ("invariant", 2)
    assert words in str(fault)
    match = start(game)
    match.play(0, Step(1))
    with pytest.raises(Fault, match=words):
        match.play(1, Step(1))


@flow
async def long_game(table):
    for turn in count():
        if turn == 120:
            return Result([table.winner])
        moves = [OfferDraw(), *map(Step, range(3))]
        if await ask("step", turn % 2, Step | OfferDraw, options=moves) == OfferDraw():  # noqa: SIM102
            if (await ask("draw", 1 - turn % 2, Answer)).accept:
                return Result()
    raise AssertionError


@pytest.mark.parametrize("seed", [0, 100])
def test_play_gets_past_draws_and_exits_to_a_crash_at_the_end(seed):
    leaving = Anytime(Leave, lambda *_: Result(), options=lambda *_: [Leave()])
    fault = fault_in(game_of(long_game, anytime=[leaving]), seed=seed, matches=20)
    assert "no attribute 'winner'" in str(fault)


@flow
async def lottery(table):
    for _ in range(30):
        await ask("step", 0, Step, options=[Step(0)])
    if table.rng.randrange(30) == 0:
        table.jackpot()


def test_scouting_finds_what_the_probed_matches_missed(monkeypatch):
    monkeypatch.setattr("parlour.kit.checking.session.SECONDS", 0)
    assert check(game_of(lottery), matches=1).unrun
    assert "jackpot" in str(fault_in(game_of(lottery)))


def bonus(table):
    if table.steps > 99:
        table.chips += 1
        table.steps = 0
    return table.chips


@flow
async def with_a_dead_end(table):
    try:
        await ask("step", 0, Step, options=[Step(0)])
        bonus(table)
    except KeyError:
        table.chips = 0


def test_it_names_the_lines_that_never_ran():
    report = check(game_of(with_a_dead_end), matches=2)
    first = bonus.__code__.co_firstlineno
    assert [each.partition("test_check_depth.py:")[2] for each in report.unrun] == [
        f"{first + 2}-{first + 3}: table.chips += 1",
        f"{first + 13}: table.chips = 0",
    ]
    assert "Lines that never ran" in str(report)
    assert check(game_of(three_steps), matches=2).unrun == []


def test_many_slow_calls_are_no_loop(monkeypatch):
    def slow_view(table, seat):
        until = time.process_time() + 0.004
        while time.process_time() < until:
            pass

    monkeypatch.setattr(watchdog, "PATIENCE", 1)
    assert check(game_of(three_steps, view=slow_view), matches=4).finished


def naps(table):
    time.sleep(0.01)


def blocks(table):
    Event().wait()


def polls(table):
    while not Event().wait(0.02):
        pass


@pytest.mark.parametrize("habit", [naps, blocks, polls])
def test_rules_that_sleep_are_a_fault(habit, monkeypatch):
    @flow
    async def play(table):
        await ask("step", 0, Step, options=[Step(0)])
        habit(table)

    monkeypatch.setattr(watchdog, "PATIENCE", 1)
    fault = fault_in(game_of(play), matches=2)
    assert fault.kind == "loop"
    assert "await until" in str(fault)
    assert "test_check_depth.py" in str(fault)


class Hands(State):
    cards: list[int]


@flow
async def holds_a_secret(table):
    for _ in range(3):
        chosen = table.cards[0]
        await ask("step", 1, Step, options=[Step(0), Step(1)])
        table.cards.remove(chosen)


def test_a_world_that_cannot_arise_is_noted_and_does_not_stop_the_search_bot():
    def resample(table, seat, rng):
        table.cards = [rng.randrange(100, 200) for _ in table.cards]

    game = Game(
        "g",
        seats=2,
        setup=lambda _: Hands([1, 2, 3]),
        play=holds_a_secret,
        view=lambda table, seat: None,
        resample=resample,
    )
    assert "the rules raise here once `resample`" in str(check(game, matches=1))
    assert choose(Search(iterations=5), game.start()[0], 1) in (Step(0), Step(1))


class Token:
    pass


@cache
def the_token():
    return Token()


@flow
async def keeps_a_cached_object(table):
    await ask("first", 0, Step, options=[Step(0)])
    hand = [the_token()]
    await ask("step", 0, Step, options=[Step(0)])
    table.chips = hand.count(the_token())


@pytest.mark.parametrize("when", ["in play", "at the deal"])
def test_an_object_from_a_cache_is_a_fault(when):
    class Hand(Table):
        cards: list[Token] = []

    def setup(deal):
        return Hand(cards=[the_token()] * (when == "at the deal"))

    play = keeps_a_cached_object if when == "in play" else three_steps
    fault = fault_in(Game("g", seats=2, setup=setup, play=play, view=lambda *_: 0), matches=3)
    assert fault.kind == "copy"
    assert "the very same Token" in str(fault)


@flow
async def pops_a_set(table):
    await ask("first", 0, Step, options=[Step(0)])
    left = {1, 9, 17}
    left.discard(1)
    await ask("step", 0, Step, options=[Step(0)])
    table.chips = left.pop()


def test_a_difference_from_plain_python_is_a_fault():
    fault = fault_in(game_of(pops_a_set), matches=3)
    assert fault.kind == "copy"
    assert "in plain Python" in str(fault)


@pytest.mark.parametrize("part", ["prompt", "data"])
def test_a_wait_that_tells_a_secret_is_a_leak(part):
    @flow
    async def play(table):
        prompt = f"Next is {table.cards[-1]}" if part == "prompt" else "Go"
        data = {"next": table.cards[-1] if part == "data" else 0}
        await ask("step", 0, Step, options=[Step(0)], prompt=prompt, data=data)

    game = Game(
        "g",
        seats=1,
        setup=lambda deal: Hands(deal.rng.shuffled(range(10, 30))),
        play=play,
        view=lambda table, seat: None,
        resample=lambda table, seat, rng: rng.shuffle(table.cards),
    )
    fault = fault_in(game, matches=3)
    assert fault.kind == "leak"
    assert f"the `{part}` of the wait 'step'" in str(fault)


class Paid(parlour.Event):
    seat: int
    chips: int

    def sentence(self, names):
        return f"{names[self.chips]} pays"


def test_a_sentence_that_names_no_seat_is_a_fault():
    @flow
    async def play(table):
        table.emit(Paid(0, 40))

    assert "KeyError: 40" in str(fault_in(game_of(play), matches=1))
