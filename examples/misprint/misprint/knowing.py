"""What each seat may know. Until the reveal, that is its own commission and its own picture."""

from msgspec import Struct

from parlour import Drawing, Rng

from .commissions import Commission, misprinted
from .studio import Phase, Picture, Studio


class Reveal(Struct):
    meant: Commission
    misprint: int | None
    """Its place on the wall."""
    misprinted: Commission | None
    artists: list[int]
    """Who drew each picture."""
    suspicions: dict[int, int | None]
    admirers: list[int]
    """How many liked each picture best."""
    gains: list[int]


class View(Struct):
    round: int
    rounds: int
    seconds: int
    phase: Phase
    scores: list[int]
    commission: Commission | None
    """This seat's copy. The big screen has none, or it would give the misprint away."""
    wall: list[Drawing]
    own: int | None
    """The place of this seat's picture on the wall."""
    reveal: Reveal | None
    best: list[Picture]
    """At the end, the best-liked picture of each round."""


def view(studio: Studio, seat: int | None) -> View:
    is_over, artists = studio.phase == "over", [each.artist for each in studio.wall]
    return View(
        studio.round,
        studio.options.rounds,
        studio.seconds,
        studio.phase,
        studio.scores,
        commission=None if seat is None else studio.printed[seat],
        wall=[] if is_over else [each.drawing for each in studio.wall],
        own=artists.index(seat) if seat is not None and seat in artists else None,
        reveal=revealed(studio) if studio.phase == "reveal" else None,
        best=studio.best if is_over else [],
    )


def revealed(studio: Studio) -> Reveal:
    misprint, favourites = studio.misprint, [*studio.favourites.values()]
    return Reveal(
        studio.meant[-1],
        misprint,
        None if misprint is None else studio.wall[misprint].commission,
        [each.artist for each in studio.wall],
        studio.suspicions,
        [favourites.count(at) for at in range(len(studio.wall))],
        studio.gains,
    )


def resample(studio: Studio, seat: int, rng: Rng) -> None:
    """Deals again who had the misprint, who drew what, and how the others voted."""
    if studio.phase in ("reveal", "over"):
        return
    own, unlucky = studio.printed[seat], rng.choice(studio.artists)
    other = misprinted(own, rng)
    meant, wrong = (other, own) if unlucky == seat else (own, other)
    studio.meant[-1] = meant
    studio.printed = [wrong if each == unlucky else meant for each in studio.artists]

    others = rng.shuffled([each for each in studio.artists if each != seat])
    artists = [seat if each.artist == seat else others.pop() for each in studio.wall]
    studio.wall = [
        Picture(artist, each.drawing, studio.printed[artist])
        for artist, each in zip(artists, studio.wall, strict=True)
    ]
    for voter in studio.suspicions:
        if voter != seat:
            studio.suspicions[voter] = rng.choice([None, *range(len(studio.wall))])
