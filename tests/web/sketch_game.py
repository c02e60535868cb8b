"""One seat draws again and again, on the generated board."""

from parlour import Drawing, Event, Game, Move, State, ask, flow


class Book(State):
    pages: list[Drawing] = []


class Sketch(Move):
    picture: Drawing


class Sketched(Event):
    seat: int
    picture: Drawing


@flow
async def play(book: Book) -> None:
    for _ in range(9):
        move = await ask("sketch", 0, Sketch)
        book.pages.append(move.picture)
        book.emit(Sketched(0, move.picture))


game = Game("sketch", seats=1, setup=lambda deal: Book(), play=play, view=lambda book, seat: book)
