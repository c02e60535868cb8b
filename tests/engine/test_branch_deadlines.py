from datetime import UTC, datetime, timedelta

from parlour import HOST, Anytime, Game, Move, State, ask, flow, run_all

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class Hall(State):
    late: list[int] = []


class Go(Move):
    pass


class Hurry(Move):
    seat: int


@flow
async def keep_going(hall, seat):
    while True:
        if not await ask("go", seat, Go, timeout=60):
            break
    hall.late.append(seat)


@flow
async def play(hall):
    await run_all("everyone", range(3), lambda seat: keep_going(hall, seat))


hurry = Anytime(Hurry, lambda hall, _, move: hall.clock.extend(-50, seat=move.seat), host=True)
game = Game("g", seats=3, setup=lambda _: Hall(), play=play, view=lambda *_: None, anytime=[hurry])


def at(seconds):
    return NOW + timedelta(seconds=seconds)


def test_a_deadline_fires_only_if_its_branch_has_not_moved_on():
    match, _ = game.start(now=NOW)
    for seat in range(3):
        match, _ = match.apply(seat, Go(), at(10 + seat))
    assert match.deadline == at(70)
    assert match.tick(at(65))[0] is match
    assert match.apply(2, Go(), at(70.5))[0].state.late == [0]


def test_a_resting_branch_whose_time_is_cut_is_late_sooner():
    match, _ = game.start(now=NOW)[0].apply(HOST, Hurry(1), at(1))
    assert match.deadline == at(10)
    assert match.apply(0, Go(), at(11))[0].state.late == [1]
