"""A small cash game with all that format 2 added: joining, leaving, undo and timeouts."""

from parlour import Deal, Game, Move, Result, State, ask, flow

BUY_IN = 20


class Put(Move):
    chips: int


class Stop(Move):
    pass


class Kitty(State):
    stacks: dict[int, int]
    pot: int = 0


def setup(deal: Deal) -> Kitty:
    return Kitty(dict.fromkeys(range(deal.seats), BUY_IN))


@flow
async def play(kitty: Kitty) -> Result:
    for _ in range(3):
        for seat in list(kitty.stacks):
            await turn(kitty, seat)
    winner = kitty.rng.choice(sorted(kitty.stacks))
    kitty.stacks[winner] += kitty.pot
    return Result(winners=[winner], payouts=kitty.stacks)


@flow
async def turn(kitty: Kitty, seat: int) -> None:
    while seat in kitty.stacks:
        move = await ask(
            "put",
            seat,
            Put | Stop,
            options=lambda: [Put(1), Put(2), Stop()],
            unless=lambda: seat not in kitty.stacks,
        )
        if not isinstance(move, Put):
            return
        kitty.stacks[seat] -= move.chips
        kitty.pot += move.chips


def join(kitty: Kitty, seat: int) -> None:
    kitty.stacks[seat] = BUY_IN


def leave(kitty: Kitty, seat: int) -> None:
    kitty.cash_out(seat, kitty.stacks.pop(seat))


game = Game(
    "kitty",
    seats=(2, 4),
    setup=setup,
    play=play,
    view=lambda kitty, seat: {"stacks": kitty.stacks, "pot": kitty.pot},
    stake=lambda options: BUY_IN,
    zero_sum=True,
    join=join,
    leave=leave,
    undo=True,
    on_timeout=lambda kitty, seat: Stop(),
    open_record=True,
)
