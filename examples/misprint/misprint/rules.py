"""Misprint: everyone draws the same commission, but one copy may have a word wrong."""

from collections import Counter
from datetime import timedelta
from pathlib import Path

from parlour import Anytime, Deal, Drawing, Game, Result, ask_all, flow

from .commissions import misprinted, new_commission
from .knowing import resample, view
from .studio import Admire, Draw, Hurry, Options, Picture, Ready, Spot, Studio

SPOT_SECONDS, ADMIRE_SECONDS, REVEAL_SECONDS, HURRIED_SECONDS = 45, 20, 30, 5
FOR_SPOTTING, FOR_EACH_FOOLED, FOR_EACH_ADMIRER = 2, 1, 1


def setup(deal: Deal[Options]) -> Studio:
    return Studio(deal.options, scores=[0] * deal.seats)


@flow
async def play(studio: Studio) -> Result:
    for number in range(1, studio.options.rounds + 1):
        studio.round = number
        send_out_a_commission(studio)
        await draw(studio)
        if studio.wall:
            await spot_the_misprint(studio)
            await choose_favourites(studio)
        score(studio)
        await reveal(studio)
    studio.phase = "over"
    winners = [seat for seat in studio.artists if studio.scores[seat] == max(studio.scores)]
    return Result(winners if max(studio.scores) else [], scores=dict(enumerate(studio.scores)))


def send_out_a_commission(studio: Studio) -> None:
    """In five rounds of six, one artist's copy has a misprint. Nobody is told whose."""
    studio.wall, studio.suspicions, studio.favourites = [], {}, {}
    meant = new_commission(studio.rng, studio.meant)
    studio.meant.append(meant)
    studio.printed = [meant for _ in studio.artists]
    if studio.rng.choice(range(6)):
        studio.printed[studio.rng.choice(studio.artists)] = misprinted(meant, studio.rng)


@flow
async def draw(studio: Studio) -> None:
    """Everyone draws at once. The pictures are hung unsigned, and blank sheets are left out."""
    studio.phase, studio.seconds = "draw", studio.options.seconds
    handed_in = await ask_all(
        "draw",
        studio.artists,
        Draw,
        options=[Draw(Drawing())],  # So that a bot hands in a blank, and holds nobody up.
        check=lambda seat, move: True,
        timeout=studio.seconds,
    )
    pictures = [
        Picture(seat, move.drawing, studio.printed[seat])
        for seat, move in sorted(handed_in.items())
        if move.drawing.strokes
    ]
    studio.wall = studio.rng.shuffled(pictures)


@flow
async def spot_the_misprint(studio: Studio) -> None:
    """Everyone names the misprinted picture. It may be their own, or there may be none."""
    studio.phase, studio.seconds = "spot", SPOT_SECONDS
    votes = await ask_all(
        "spot",
        studio.artists,
        Spot,
        options=[*map(Spot, range(len(studio.wall))), Spot(None)],
        timeout=studio.seconds,
    )
    studio.suspicions = {seat: move.picture for seat, move in sorted(votes.items())}


@flow
async def choose_favourites(studio: Studio) -> None:
    """Everyone picks the picture that they like best, other than their own."""
    studio.phase, studio.seconds = "admire", ADMIRE_SECONDS
    votes = await ask_all(
        "admire",
        studio.artists if len(studio.wall) > 1 else [],
        Admire,
        options=lambda seat: [Admire(at) for at, x in enumerate(studio.wall) if x.artist != seat],
        timeout=studio.seconds,
    )
    studio.favourites = {seat: move.picture for seat, move in sorted(votes.items())}


def score(studio: Studio) -> None:
    gains, misprint = [0 for _ in studio.artists], studio.misprint
    for seat, suspected in studio.suspicions.items():
        if suspected == misprint:
            gains[seat] += FOR_SPOTTING
        elif misprint is not None and studio.wall[misprint].artist != seat:
            gains[studio.wall[misprint].artist] += FOR_EACH_FOOLED

    admirers = Counter(studio.favourites.values())
    for at, count in admirers.items():
        gains[studio.wall[at].artist] += FOR_EACH_ADMIRER * count
    if admirers:
        studio.best.append(studio.wall[max(sorted(admirers), key=admirers.__getitem__)])

    studio.gains = gains
    studio.scores = [had + gained for had, gained in zip(studio.scores, gains, strict=True)]


@flow
async def reveal(studio: Studio) -> None:
    """The pictures are signed and the votes are shown, until everyone has seen enough."""
    studio.phase, studio.seconds = "reveal", REVEAL_SECONDS
    await ask_all("reveal", studio.artists, Ready, timeout=studio.seconds)


def hurry(studio: Studio, seat: int, move: Hurry) -> None:
    left, hurried = studio.clock.left(), timedelta(seconds=HURRIED_SECONDS)
    if left and left > hurried:
        studio.clock.extend(hurried - left)


game = Game(
    "misprint",
    seats=(3, 8),
    options=Options,
    setup=setup,
    play=play,
    view=view,
    anytime=[Anytime(Hurry, hurry, options=lambda studio, seat: [Hurry()], host=True)],
    resample=resample,
    rated=False,
    blurb="Everyone draws the same thing, but one of you was sent a misprint. It might be you.",
    board=Path(__file__).with_name("board.html"),
)
