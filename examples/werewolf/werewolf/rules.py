"""Werewolf: the werewolves kill by night, and the village votes by day."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from parlour import Deal, Game, Result, ask_all, flow

from .knowing import chat, resample, view
from .village import Abstain, Banished, Killed, Point, Role, Saw, Village, Vote, Voted

NIGHT_SECONDS, DAY_SECONDS = 60, 300
AT_NIGHT = {
    "werewolf": "Choose your victim",
    "seer": "Choose whom to look at",
    "villager": "Point at anyone, so that nobody can tell who is busy",
}


def setup(deal: Deal) -> Village:
    """One in four is a werewolf, one is the seer, and the rest are villagers."""
    roles: list[Role] = ["seer"]
    roles += ["werewolf"] * (deal.seats // 4)
    roles += ["villager"] * (deal.seats - len(roles))
    return Village(deal.rng.shuffled(roles), living=list(range(deal.seats)))


@flow
async def play(village: Village) -> Result:
    while True:
        await night(village)
        if result := outcome(village):
            return result
        await day(village)
        if result := outcome(village):
            return result


@flow
async def night(village: Village) -> None:
    """Everyone points, in secret, so the wait tells nothing of who has a part to play."""
    village.is_night = True
    pointed = await ask_all(
        "night",
        village.living,
        Point,
        options=lambda seat: [Point(other) for other in within_reach(village, seat)],
        prompt=lambda seat: AT_NIGHT[village.roles[seat]],
        timeout=NIGHT_SECONDS,
        secret=True,
    )

    for seat, move in pointed.items():
        if village.roles[seat] == "seer":
            village.seen.append(move.seat)
            village.emit(Saw(move.seat, village.side_of(move.seat)), to=seat)

    wanted = most_named(pointed[wolf].seat for wolf in village.wolves if wolf in pointed)
    victim = village.rng.choice(wanted or village.folk)
    village.living.remove(victim)
    village.emit(Killed(victim))


@flow
async def day(village: Village) -> None:
    """The village talks, and votes. Whoever has the most votes is banished, unless it is a tie."""
    village.is_night, village.day = False, village.day + 1
    ballots = await ask_all(
        "vote",
        village.living,
        Vote | Abstain,
        options=lambda seat: [*(Vote(each) for each in village.living if each != seat), Abstain()],
        prompt="Talk it over, then vote to banish someone",
        timeout=DAY_SECONDS,
    )

    votes = {seat: move.seat for seat, move in ballots.items() if isinstance(move, Vote)}
    for seat, accused in votes.items():
        village.emit(Voted(seat, accused))

    leaders = most_named(votes.values())
    banished = leaders[0] if len(leaders) == 1 else None
    if banished is not None:
        village.living.remove(banished)
    village.emit(Banished(banished))


def outcome(village: Village) -> Result | None:
    """The village wins when no werewolf is left, and loses when it no longer outnumbers them."""
    if 0 < len(village.wolves) < len(village.folk):
        return None
    village.winner = "werewolves" if village.wolves else "village"
    everyone = range(len(village.roles))
    return Result([seat for seat in everyone if village.side_of(seat) == village.winner])


def within_reach(village: Village, seat: int) -> list[int]:
    if seat in village.wolves:
        return village.folk
    return [other for other in village.living if other != seat]


def most_named(seats: Iterable[int]) -> list[int]:
    counts = Counter(seats)
    return sorted(seat for seat in counts if counts[seat] == max(counts.values()))


game = Game(
    "werewolf",
    seats=(5, 12),
    setup=setup,
    play=play,
    view=view,
    chat=chat,
    resample=resample,
    rated=False,
    blurb="Someone in the village is not what they seem. Find them before they find you.",
    board=Path(__file__).with_name("board.html"),
)
