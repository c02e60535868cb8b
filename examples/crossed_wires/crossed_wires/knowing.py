"""What each seat may know, and who hears whom."""

from msgspec import Struct

from parlour import Rng

from .exchange import Exchange, Phase, Points, Team


class TeamView(Struct):
    """A `TeamView` is what a seat knows of one team. What it may not know is left empty."""

    name: str
    operator: int
    listeners: list[int]
    score: int
    earned: Points | None
    clue: str | None
    locked: list[int]
    pair: list[str] = []
    dead: list[str] = []
    plugs: list[str] = []
    tap: str | None = None


class View(Struct):
    round: int
    rounds: int
    phase: Phase
    words: list[str]
    teams: list[TeamView]


def view(exchange: Exchange, seat: int | None) -> View:
    teams = [known_of(team, seat, exchange.phase == "reveal") for team in exchange.teams]
    return View(exchange.round, exchange.rounds, exchange.phase, exchange.words, teams)


def known_of(team: Team, seat: int | None, is_revealed: bool) -> TeamView:
    line = team.line
    known = TeamView(
        team.name, team.operator, team.listeners, team.score, team.earned, line.clue, line.locked
    )
    if is_revealed or seat in team.seats:
        known.dead, known.plugs, known.tap = sorted(line.dead), line.plugs, line.tap
    if is_revealed or seat == team.operator:
        known.pair = sorted(line.pair)
    return known


def chat(exchange: Exchange, seat: int) -> dict[str, list[int] | None]:
    """Listeners confer in private. An Operator hears them, and keeps quiet until the reveal."""
    team = exchange.team_of(seat)
    if exchange.phase == "reveal":
        return {"everyone": None}
    return {} if seat == team.operator else {"your team": team.seats}


def resample(exchange: Exchange, seat: int, rng: Rng) -> None:
    """Deals again whatever `seat` does not know of this round."""
    for team in exchange.teams if exchange.phase != "reveal" else ():
        line = team.line
        if seat not in team.seats:
            line.dead = rng.sample(exchange.words, len(line.dead))
        live = [word for word in exchange.words if word not in line.dead]
        if seat not in team.seats:
            line.plugs = rng.sample(live, len(line.plugs))
            line.tap = line.tap and rng.choice(exchange.words)
        if seat != team.operator:
            line.pair = rng.sample(live, len(line.pair))
