from datetime import UTC, datetime, timedelta

import pytest
from msgspec import Struct, to_builtins

from parlour import (
    HOST,
    Anytime,
    Event,
    FlowError,
    Game,
    IllegalMove,
    InvalidSetup,
    Move,
    Result,
    State,
    ask,
    ask_all,
    ask_any,
    flow,
    require,
    run_any,
    until,
)

T0 = datetime(2030, 1, 1, tzinfo=UTC)


def at(seconds):
    return T0 + timedelta(seconds=seconds)


class Notes(State):
    lines: list[str] = []
    flag: bool = False


class Pick(Move):
    n: int


class GiveUp(Move):
    pass


class Bell(Move):
    what: str


class Noted(Event):
    lines: list[str]


def ring(notes, seat, bell):
    if bell.what == "end":
        return Result([0])
    actions = {
        "pause": notes.clock.pause,
        "resume": notes.clock.resume,
        "extend": lambda: notes.clock.extend(5),
    }
    actions.get(bell.what, lambda: setattr(notes, "flag", True))()
    return None


def start(play, seats=2, **more):
    more.setdefault("anytime", [Anytime(Bell, ring)])
    game = Game(
        "g", seats=seats, setup=lambda _: Notes(), play=play, view=lambda n, _: n.lines, **more
    )
    return game.start(seed=1, now=T0)[0]


def step(match, seat, move, seconds=0):
    """Through a save each time, so that every test here also tests loading."""
    return match.game.load(match.save()).apply(seat, move, at(seconds))[0]


def code_of(match, seat, move, seconds=0):
    before = match.save()
    with pytest.raises(IllegalMove) as refusal:
        match.apply(seat, move, at(seconds))
    assert match.save() == before
    return refusal.value.code


def judge(move):
    require(move.n != 4, "required", "By require.")
    return {1: None, 2: False, 3: ("three", "Not three."), 6: 0}.get(move.n, True)


@flow
async def judged(notes):
    await ask("listed", 0, Pick | GiveUp, options=lambda: [Pick(1), GiveUp()])
    pick = await ask("checked", 0, Pick, options=[Pick(n) for n in range(1, 5)], check=judge)
    notes.lines.append(str(notes.rng.random()))
    require(pick.n != 5, "afterwards")
    await ask("free", 0, Pick | GiveUp, sample=lambda: [Pick(9)])


def test_legality_is_written_once():
    match = start(judged)
    assert (match.legal(0), match.legal(1)) == ([Pick(1), GiveUp()], [])
    assert code_of(match, 0, Pick(2)) == "not_allowed"
    assert code_of(match, 1, Pick(1)) == "not_your_turn"
    match = step(match, 0, {"type": "give_up"})
    assert match.legal(0) == [Pick(1)]
    assert [code_of(match, 0, Pick(n)) for n in (2, 3, 4, 5)] == [
        "not_allowed",
        "three",
        "required",
        "afterwards",
    ]
    with pytest.raises(FlowError, match="returned int"):
        match.apply(0, Pick(6), T0)
    match = step(match, 0, Pick(7))
    assert (match.legal(0), match.legal(0, samples=True)) == ([GiveUp()], [GiveUp(), Pick(9)])
    match = step(match, 0, Pick(-3))
    assert (match.result, match.waiting, code_of(match, 0, Pick(1))) == (Result(), [], "game_over")


@pytest.mark.parametrize(
    "move",
    [
        {"type": "pick"},
        {"type": "pick", "n": "1"},
        {"type": "pick", "n": True},
        {"type": "pick", "n": 1, "at": 0},
        {"type": "nope"},
        {"n": 1},
        {"type": ["pick"]},
        Pick(1.0),
        "pick",
        None,
    ],
)
def test_a_malformed_move_is_unknown(move):
    assert code_of(start(judged), 0, move) == "unknown_move"


@flow
async def timed(notes):
    while len(notes.lines) < 3:
        pick = await ask("pick", 0, Pick, timeout=10)
        notes.lines.append(f"{pick and pick.n} at {(notes.now - T0).seconds}")
        notes.emit(Noted(notes.lines), to=0)


def test_the_limit_itself_is_in_time_and_a_late_move_is_dropped():
    match = start(timed)
    assert match.waiting[0].deadline == at(10)
    assert match.tick(at(10))[0] is match
    assert step(match, 0, Pick(1), 10).view(0) == ["1 at 10"]
    assert step(match, 0, Pick(1), 10.000001).view(0) == ["None at 10"]
    assert step(match, 0, {"type": "junk"}, 11).view(0) == ["None at 10"]
    assert step(match, 1, Bell("flag"), 11).state.flag


def test_deadlines_fire_in_order_and_events_keep_their_moment_and_audience():
    match, events = start(timed).tick(at(999))
    assert match.view(0) == ["None at 10", "None at 20", "None at 30"]
    assert [len(event.lines) for event in events.seen_by(0)] == [1, 2, 3]
    assert (events.seen_by(1), events.seen_by(None)) == ([], [])
    assert to_builtins(events)[0] == {"type": "noted", "lines": ["None at 10"]}


def test_time_never_goes_backwards_and_needs_a_zone():
    assert step(step(start(timed), 0, Pick(1), 5), 0, Pick(2), 1).view(0) == ["1 at 5", "2 at 5"]
    with pytest.raises(ValueError, match="time zone"):
        start(timed).tick(T0.replace(tzinfo=None))


def test_rules_pause_resume_and_extend_a_deadline():
    match = step(start(timed), 1, Bell("pause"), 4)
    assert match.tick(at(500))[0].waiting[0].deadline is None
    match = step(step(match, 1, Bell("extend"), 50), 1, Bell("resume"), 100)
    assert match.deadline == at(111)


@flow
async def together(notes):
    picks = await ask_all(
        "all", [2, 0, 1], Pick, check=lambda seat, pick: pick.n != seat, timeout=10
    )
    notes.lines.append(str(picks))
    first = await ask_any("any", [1, 2], Pick, options=lambda: [Pick(5)], timeout=10)
    nobody = await ask_all("nobody", [], Pick)
    notes.lines.append(str((first, nobody)))


def test_ask_all_keeps_answers_from_the_rules_until_all_are_in():
    match = step(step(start(together, 3), 2, Pick(7)), 0, Pick(8))
    assert (match.view(1), [request.seat for request in match.waiting]) == ([], [1])
    assert (code_of(match, 2, Pick(7)), code_of(match, 1, Pick(1))) == (
        "not_your_turn",
        "not_allowed",
    )
    assert match.tick(at(11))[0].view(0) == ["{0: Pick(n=8), 2: Pick(n=7)}"]
    assert match.playout(1).to_move == 0
    match = step(match, 1, Pick(9))
    assert step(match, 2, Pick(5)).view(0)[1] == "((2, Pick(n=5)), {})"
    assert match.tick(at(11))[0].view(0)[1] == "(None, {})"


@flow
async def sleeping(notes):
    woken = await until("flag", lambda: notes.flag, timeout=60)
    return Result([1] if woken else [])


def test_an_anytime_move_wakes_or_ends_the_flow():
    match = start(sleeping)
    assert step(match, 1, Bell("flag")).result == Result([1])
    assert step(match, 1, Bell("end")).result == Result([0])
    assert match.tick(at(61))[0].result == Result([])


def test_the_host_is_a_role_and_not_a_seat():
    match = start(sleeping, anytime=[Anytime(Bell, ring, host=True)])
    assert code_of(match, 0, Bell("end")) == "not_your_turn"
    assert step(match, HOST, Bell("end")).result == Result([0])


@flow
async def racer(notes, seat):
    pick = await ask("go", seat, Pick, timeout=10)
    if pick is None:
        notes.unseat(seat)
    return pick


@flow
async def race(notes):
    seat, _ = await run_any("race", [], lambda seat: racer(notes, seat), where=bool, joiners=True)
    return Result([seat])


def test_seats_join_with_a_branch_and_a_deadline_each():
    match = start(race, (0, 2), join=lambda notes, seat: None)
    match = match.join(at(0))[0].join(at(5))[0]
    with pytest.raises(IllegalMove, match="no free seat"):
        match.join(at(6))
    assert step(match, 1, Pick(1), 12).result == Result([1])
    assert step(match, 0, Pick(1), 12).result is None
    assert match.game.load(match.save()).join(at(12))[0].seats == (1, 2)


@flow
async def blaming(notes):
    await ask("pick", 0, Pick, timeout=1)
    require(False, "never")


@flow
async def spinning(notes):
    while True:
        await until("no time", timeout=0)


def test_a_bug_is_never_an_illegal_move():
    for play in (blaming, spinning):
        with pytest.raises(FlowError):
            start(play).apply(1, Bell("flag"), at(2))
    game = Game(
        "g", seats=1, setup=lambda _: Notes(), play=timed, view=lambda notes, _: notes.rng.random()
    )
    with pytest.raises(FlowError, match="only look"):
        game.start()[0].view(0)


def test_a_view_is_the_callers_own():
    match = start(timed)
    match.view(0).append("scribble")
    assert match.view(0) == []


class Bet(Struct):
    bet: int


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"seats": 3}, "bad_seats"),
        ({"options": {}}, "bad_bet"),
        ({"options": {"bet": 1.5}}, "bad_bet"),
        ({"options": {"bet": 1, "tip": 1}}, "bad_options"),
        ({"house": {"rake": 1}}, "bad_house"),
        ({"options": {"bet": 13}}, "unlucky"),
    ],
)
def test_a_bad_setup_has_a_code(given, code):
    def setup(deal):
        require(deal.options.bet != 13, "unlucky")
        return Notes()

    game = Game("g", seats=1, options=Bet, setup=setup, play=timed, view=lambda *_: None)
    with pytest.raises(InvalidSetup) as refusal:
        game.start(**{"options": {"bet": 1}, **given})
    assert refusal.value.code == code
