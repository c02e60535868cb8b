"""A game that has words in each place where a `Text` may stand."""

from pathlib import Path

from parlour import Event, Game, Move, Result, State, Text, ask, flow, require


class Table(State):
    note: Text
    passed: int = 0


class Pass(Move):
    count: int


class Passed(Event):
    seat: int
    count: int
    gift: Text

    def sentence(self, names):
        name = names[self.seat]
        return Text.plural("{name} passed a card", "{name} passed {n} cards", self.count, name=name)


@flow
async def play(table: Table):
    for seat in (0, 1):
        hint = {"hint": Text("Think first")}
        move = await ask("pass", seat, Pass, prompt=Text("Pass {n} cards", n=2), data=hint)
        require(move.count < 5, "greedy", Text("At most {most:,}", most=4000))
        require(move.count, "none", "Pass something.")
        table.passed += move.count
        table.emit(Passed(seat, move.count, Text("Gold")))
    return Result([0])


game = Game(
    "cards",
    title="Passing",
    seats=2,
    setup=lambda deal: Table(Text("{suits} are trumps", suits=[Text("Gold"), "Iron"])),
    play=play,
    view=lambda table, seat: {"note": table.note, "plain": "Gold"},
    board=Path(__file__).with_name("board.html"),
    open_record=True,
)
