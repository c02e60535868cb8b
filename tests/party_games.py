"""A poll for a crowd, with a host's moves, and its variants."""

from pathlib import Path

from msgspec import Struct

from parlour import HOST, Anytime, Event, Game, Move, Result, State, ask_all, flow, require


class Terms(Struct):
    bet: int = 0


class Poll(State):
    votes: dict[int, int] = {}
    topic: str = "Tea"
    rounds: int = 0
    is_shut: bool = False


class Pick(Move):
    number: int


class Rename(Move):
    topic: str


class Shut(Move):
    pass


class Finish(Move):
    pass


class Counted(Event):
    votes: int


class Aside(Event):
    text: str


@flow
async def take_polls(poll):
    while True:
        picks = await ask_all("pick", poll.seats_in_play, Pick, options=[Pick(1), Pick(2)])
        poll.votes, poll.rounds = {seat: x.number for seat, x in picks.items()}, poll.rounds + 1
        if poll.topic != "Quiet":
            poll.emit(Counted(len(picks)))


def rename(poll, seat, move):
    poll.topic = move.topic
    poll.emit(Aside("for HOST alone"), to=HOST)


def shut(poll, seat, move):
    poll.is_shut = not poll.is_shut


def finish(poll, seat, move):
    best = max(poll.votes.values(), default=0)
    return Result([x for x in poll.votes if poll.votes[x] == best], scores=poll.votes)


def see(poll, seat):
    return {"topic": poll.topic, "note": {HOST: "for HOST alone", None: ""}.get(seat, "for seats")}


def poll_game(name, **changes):
    hosts = [(Rename, rename, None), (Shut, shut, None), (Finish, finish, lambda *_: [Finish()])]
    usual = {
        "seats": (2, 40),
        "setup": lambda deal: Poll(),
        "play": take_polls,
        "view": see,
        "anytime": [Anytime(kind, act, options=each, host=True) for kind, act, each in hosts],
        "join": lambda poll, seat: require(not poll.is_shut, "shut", "The doors are shut."),
    }
    return Game(name, **usual | changes)


class Caption(Move):
    text: str


@flow
async def write_captions(poll):
    while True:
        await ask_all("caption", poll.seats_in_play, Caption, timeout=1)
        poll.rounds += 1


captions = poll_game("captions", play=write_captions, view=lambda poll, seat: poll.rounds)
poll = poll_game("poll")
staked = poll_game("staked", seats=(2, 4), options=Terms, stake=lambda x: x.bet, join=None)
closed = poll_game("closed", spectators=False)
silent = poll_game("silent", chat=False)


def flags(folder):
    """For `parlour serve`, which takes one game from each file."""
    for name in ("poll", "staked", "closed", "silent", "captions"):
        path = Path(folder, f"{name}.py")
        path.write_text(f"{Path(__file__).read_text()}\n\ngame = {name}\n")
        yield from ("--game", path)
