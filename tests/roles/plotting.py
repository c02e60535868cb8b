"""A game with every kind of secret: a view, an event, a wait and a channel of chat."""

from parlour import HOST, Anytime, Event, Game, Move, Result, State, Teams, ask, flow

PLOTTER = 2


class Plot(State):
    word: str = ""
    ally: int = PLOTTER


class Scheme(Move):
    word: str
    ally: int


class Step(Move):
    pass


class Finish(Move):
    pass


class Whispered(Event):
    word: str


@flow
async def play(plot):
    scheme = await ask("scheme", PLOTTER, Scheme, secret=True)
    plot.word, plot.ally = scheme.word, scheme.ally
    plot.emit(Whispered(plot.word), to=[PLOTTER, HOST])
    while True:
        await ask("step", 0, Step, options=[Step()])


def view(plot, seat):
    return {"word": plot.word if seat in (PLOTTER, HOST) else None, "note": f"only for seat {seat}"}


def chat(plot, seat):
    return {"table": None} | ({"plot": [plot.ally]} if seat == PLOTTER else {})


def plotting(name, seats=(2, 6), **more):
    return Game(
        name,
        seats=seats,
        setup=lambda deal: Plot(),
        play=play,
        view=view,
        join=None if "teams" in more else lambda plot, seat: None,
        anytime=[Anytime(Finish, lambda *_: Result([0]), options=lambda *_: [Finish()], host=True)],
        chat=chat,
        undo=True,
        **more,
    )


game = plotting("plot")
unwatched = plotting("unwatched", spectators=False)
recorded = plotting("recorded", open_record=True)
sided = plotting("sided", teams=Teams("Red", "Blue"))
