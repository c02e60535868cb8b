"""Crossed Wires: link two words with one clue, while the other team listens in."""

from pathlib import Path

from parlour import Deal, Game, Result, Teams, ask_all, ask_any, flow

from .exchange import (
    Clue,
    Exchange,
    Line,
    LockIn,
    Options,
    Plug,
    Points,
    Ready,
    Scored,
    Sent,
    Stuck,
    Tap,
    Team,
    TookOver,
    Unplug,
)
from .judging import judge_clue, judge_lock, judge_plug, judge_word, spelt
from .knowing import chat, resample, view
from .words import HEADINGS

ROUNDS, SHORT_ROUNDS = 5, 2
WORDS, PAIR, DEAD = 12, 2, 4
FOR_CONNECTING = (0, 1, 4)
"""The points for finding none, one or both of your own words."""
FOR_A_TAP, FOR_A_DECOY = 2, 1
CLUE_SECONDS, LISTENING_SECONDS, REVEAL_SECONDS = 120, 120, 45


def setup(deal: Deal[Options, None]) -> Exchange:
    teams = [Team(name, list(seats), Line()) for name, seats in deal.teams.items()]
    return Exchange(teams, rounds=SHORT_ROUNDS if deal.options.short else ROUNDS)


@flow
async def play(exchange: Exchange) -> Result:
    while True:
        deal_round(exchange)
        await send_clues(exchange)
        await listen(exchange)
        score_round(exchange)
        if exchange.round == exchange.rounds:
            return outcome(exchange)
        everyone = [seat for team in exchange.teams for seat in team.seats]
        await ask_all("reveal", everyone, Ready, timeout=REVEAL_SECONDS)
        relieve_operators(exchange)


def deal_round(exchange: Exchange) -> None:
    """Twelve words go up. Each team is dealt two of them to link, and four that are dead lines."""
    exchange.round, exchange.phase = exchange.round + 1, "clues"
    exchange.words = exchange.rng.sample([x for x in HEADINGS if x not in exchange.used], WORDS)
    exchange.used += exchange.words
    for team in exchange.teams:
        dealt = exchange.rng.sample(exchange.words, PAIR + DEAD)
        team.line, team.earned = Line(pair=dealt[:PAIR], dead=dealt[PAIR:]), None


@flow
async def send_clues(exchange: Exchange) -> None:
    """Both Operators think at once. For one who is stuck or late, the exchange sends a heading."""
    sent = await ask_all(
        "clue",
        [team.operator for team in exchange.teams],
        Clue | Stuck,
        options=[Stuck()],
        check={Clue: lambda clue: judge_clue(exchange, clue)},
        sample=[Clue("marvellous")],
        prompt="Link your two words with one word",
        timeout=CLUE_SECONDS,
    )
    for team in exchange.teams:
        move, line = sent.get(team.operator), team.line
        line.is_stuck = not isinstance(move, Clue)
        line.clue = spelt(move) if isinstance(move, Clue) else HEADINGS[line.pair[0]]
        exchange.emit(Sent(team.name, line.clue))


@flow
async def listen(exchange: Exchange) -> None:
    """Each team plugs in two words for its own clue, and taps one for the other's."""
    exchange.phase = "listening"
    while exchange.undecided:
        answer = await ask_any(
            "listen",
            exchange.undecided,
            Plug | Unplug | Tap | LockIn,
            # Only this is listed, so a bot that stands in goes along with its team.
            options=lambda seat: [as_it_stands(exchange.team_of(seat).line)],
            check={
                Plug: lambda seat, plug: judge_plug(exchange, seat, plug),
                Unplug: lambda unplug: judge_word(exchange, unplug),
                Tap: lambda tap: judge_word(exchange, tap),
                LockIn: lambda seat, lock: judge_lock(exchange, seat, lock),
            },
            sample=lambda _: [kind(x) for kind in (Plug, Unplug, Tap) for x in exchange.words[:3]],
            prompt="Plug in two words, and tap one of theirs",
            timeout=LISTENING_SECONDS,
            ongoing=True,
        )
        if answer is None:
            break
        seat, move = answer
        line = exchange.team_of(seat).line
        match move:
            case LockIn():
                line.locked.append(seat)
            case Plug(word) if word not in line.plugs:
                line.plugs, line.locked = [*line.plugs, word][-PAIR:], []
            case Unplug(word) if word in line.plugs:
                line.plugs, line.locked = [x for x in line.plugs if x != word], []
            case Tap(word) if word != line.tap:
                line.tap, line.locked = word, []

    # Chance fills in whatever a team has left open.
    for line in [team.line for team in exchange.teams]:
        free = [x for x in exchange.words if x not in line.dead + line.plugs]
        line.plugs += exchange.rng.sample(free, PAIR - len(line.plugs))
        line.tap = line.tap or exchange.rng.choice(exchange.words)


def as_it_stands(line: Line) -> LockIn:
    return LockIn(list(line.plugs), line.tap)


def score_round(exchange: Exchange) -> None:
    """A team scores for its own words, for a good tap, and if its rivals tap a dead line."""
    exchange.phase = "reveal"
    times = 2 if exchange.round == exchange.rounds else 1  # The last round counts double.
    for team in exchange.teams:
        ours, theirs = team.line, exchange.rivals_of(team).line
        team.earned = Points(
            connected=times * FOR_CONNECTING[sum(word in ours.pair for word in ours.plugs)],
            tapped=times * FOR_A_TAP * (ours.tap in theirs.pair),
            decoyed=times * FOR_A_DECOY * (theirs.tap in ours.dead),
        )
        team.score += team.earned.total
        exchange.emit(Scored(team.name, list(ours.pair), team.earned.total))


def relieve_operators(exchange: Exchange) -> None:
    """An Operator who was stuck hands over, if that leaves the team another listener."""
    for team in exchange.teams:
        if team.line.is_stuck and len(team.listeners) > 1:
            team.seats = [*team.listeners, team.operator]
            exchange.emit(TookOver(team.name, team.operator))


def outcome(exchange: Exchange) -> Result:
    """The higher score wins. If the teams are level, it is a draw."""
    ahead = [team for team in exchange.teams if team.score > exchange.rivals_of(team).score]
    scores = {seat: team.score for team in exchange.teams for seat in team.seats}
    return Result([seat for team in ahead for seat in team.seats], scores=scores)


game = Game(
    "crossed_wires",
    title="Crossed Wires",
    blurb="Link two words with one clue. Your team must get it, and theirs is listening in.",
    seats=(4, 10),
    teams=Teams("Orange", "Teal", roles=["Operator"]),
    options=Options,
    setup=setup,
    play=play,
    view=view,
    chat=chat,
    resample=resample,
    rated=False,
    board=Path(__file__).with_name("board.html"),
)
