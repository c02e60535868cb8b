"""Teams and their roles: who has chosen which, and how the rest are placed at the start."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Rng, Teams, Text, as_text
from parlour.hall.errors import Conflict, Invalid, Refused, from_the_rules_of
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command, PlayersCommand
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.requiring import already_started, seat_to_arrange
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer


class Side(Struct, frozen=True, omit_defaults=True):
    """A side is one player's team, and their role in it if they have one."""

    team: str
    role: str | None = None


class Kept(Part, frozen=True):
    sides: dict[str, Side] = {}
    """By `Seat.who`, since seats are numbered again at the start. From then on, all have one."""
    next_sides: dict[str, Side] = {}
    """What each starts with at the room's next table: the same team, with the roles passed on."""


class ShownOfPlayer(Part, frozen=True):
    team: str | None = None
    """Their team. Whoever has not chosen one is placed at the start."""
    role: str | None = None
    """Their role in that team."""


class ChooseTeam(PlayersCommand, frozen=True):
    """Choose a team.

    Before the start, it puts you in a `team`, and with `role` gives you that role there. With a
    `team` of null, you are in none. The host may place any `seat`, while it has that `name`.
    """

    action: ClassVar[str] = "team"
    team: str | None
    role: str | None = None
    seat: int | None = None
    name: str | None = None

    def carry_out(self, changes: TableChanges) -> None:
        table, team = changes.table, (self.team or "").strip()
        seat = table.seats[seat_to_arrange(table, self.holder, self.seat, self.name)]
        teams = _teams_to_choose(table)
        if self.role and not team:
            raise Invalid("no_such_team", "A role is in a team, so name the team too.")
        if team and team not in teams.names:
            raise Invalid(
                "no_such_team", Text("The teams are {names}.", names=", ".join(teams.names))
            )
        if self.role not in (None, *teams.roles):
            if not teams.roles:
                raise Invalid("no_such_role", "This game has no roles.")
            roles = ", ".join(teams.roles)
            raise Invalid("no_such_role", Text("This game's roles are {names}.", names=roles))
        sides = {who: side for who, side in Kept.of(table).sides.items() if who != seat.who}
        if team:
            if refusal := why_not(table, Side(team, self.role), sides.values()):
                raise refusal
            sides[seat.who] = Side(team, self.role)
        changes.set(sides=sides)


class ShuffleTeams(PlayersCommand, frozen=True):
    """Shuffle the teams.

    Before the start, the host deals everyone who is seated into even teams and roles, at random.
    """

    action: ClassVar[str] = "shuffle"

    @property
    def announcement(self) -> str:
        return Text("The teams are shuffled.")

    def carry_out(self, changes: TableChanges) -> None:
        Viewer.of(table := changes.table, self.holder).require_host()
        teams, rng = _teams_to_choose(table), Rng(f"{table.id} {table.revision} {changes.now}")
        members = _filled(table, teams, {}, rng.shuffled([*table.seats]))
        changes.set(sides=_sides_of(table, teams, members))


def _teams_to_choose(table: Table) -> Teams:
    if table.game is None or table.game.teams is None:
        raise Conflict("no_teams", "This game has no teams.")
    if table.status != "open":
        raise already_started()
    return table.game.teams


def why_not(table: Table, side: Side, others: Iterable[Side]) -> Refused | None:
    """Says why someone cannot take this side, when the others have taken theirs."""
    assert table.game is not None and table.game.teams is not None
    teams, others = table.game.teams, [*others]
    sizes = Counter(each.team for each in others)
    needed = sum(max(teams.least, sizes[name]) for name in teams.names if name != side.team)
    if sizes[side.team] >= min(teams.most or table.terms.seats, table.terms.seats - needed):
        return _conflict(table, "team_full", Text("{team} is full.", team=as_text(side.team)))
    if side.role and side in others:
        team, role = as_text(side.team), as_text(side.role)
        detail = Text("{team} has its {role} already.", team=team, role=role)
        return _conflict(table, "role_taken", detail)
    return None


def _conflict(table: Table, code: str, detail: str) -> Refused:
    """The names of teams and roles are in the game's catalogue."""
    return from_the_rules_of(table.game_name, Conflict(code, detail))


def why_not_start(table: Table) -> Refused | None:
    """Says which team would be too small if the match began now, if one would."""
    if table.game is None or (teams := table.game.teams) is None:
        return None
    for name, seats in _filled(table, teams, Kept.of(table).sides, [*table.seats]).items():
        if len(seats) < teams.least:
            detail = Text("{team} needs {n} more.", team=as_text(name), n=teams.least - len(seats))
            return _conflict(table, "team_too_small", detail)
    return None


def lined_up(table: Table) -> tuple[Table, dict[str, int] | None]:
    """Places everyone, and numbers the seats as the rules will. It gives the teams' sizes too."""
    if table.game is None or (teams := table.game.teams) is None:
        return table, None
    if refusal := why_not_start(table):
        raise refusal
    members = _filled(table, teams, Kept.of(table).sides, [*table.seats])
    sizes = {name: len(seats) for name, seats in members.items()}
    seats = {
        new: table.seats[old]
        for name, numbers in teams.deal(sizes).items()
        for new, old in zip(numbers, members[name], strict=True)
    }
    passed_on = {name: [*each[1:], each[0]] for name, each in members.items()}
    table = table.with_terms(
        sides=_sides_of(table, teams, members), next_sides=_sides_of(table, teams, passed_on)
    )
    return replace(table, seats=dict(sorted(seats.items()))), sizes


def _filled(
    table: Table, teams: Teams, chosen: Mapping[str, Side], order: list[int]
) -> dict[str, list[int]]:
    """Gives each team's seats, the holders of its roles first.

    Whoever has not chosen joins the smallest team. A free role goes to a person before a bot.
    """
    members: dict[str, list[int]] = {name: [] for name in teams.names}
    sides = {n: side for n in order if (side := chosen.get(table.seats[n].who))}
    sides = {n: side for n, side in sides.items() if side.team in members}  # The rules may change.
    for number in sorted(order, key=lambda n: n not in sides):
        smallest = min(members, key=lambda name: len(members[name]))
        members[sides[number].team if number in sides else smallest].append(number)
    for name, seats in members.items():
        holders = {sides[n].role: n for n in seats if n in sides and sides[n].role in teams.roles}
        rest = [n for n in seats if n not in holders.values()]
        rest.sort(key=lambda n: table.seats[n].holder is None)
        members[name] = []
        for role in teams.roles:
            if role in holders or rest:
                members[name].append(holders[role] if role in holders else rest.pop(0))
        members[name] += rest
    return members


def _sides_of(table: Table, teams: Teams, members: Mapping[str, list[int]]) -> dict[str, Side]:
    return {
        table.seats[number].who: Side(name, teams.roles[at] if at < len(teams.roles) else None)
        for name, seats in members.items()
        for at, number in enumerate(seats)
    }


def _follow_the_seats(changes: TableChanges, command: Command) -> None:
    """Whoever gets up gives up their side, and whoever sits down again in a room has their last."""
    table, before = changes.table, changes.stored
    if table.status != "open" or not (table.game and (teams := table.game.teams)):
        return
    kept, seated = Kept.of(table), [seat.who for seat in table.seats.values()]
    sides = {who: side for who, side in kept.sides.items() if who in seated}
    earlier = {seat.who for seat in before.seats.values()} if before else set()
    for who in seated:
        if who not in earlier and (last := kept.next_sides.get(who)) and last.team in teams.names:
            tries = [last] * (last.role in teams.roles) + [Side(last.team)]
            if side := next((x for x in tries if not why_not(table, x, sides.values())), None):
                sides[who] = side
    if sides != kept.sides:
        changes.amend(sides=sides)


def _show(update: Update, picture: Picture) -> None:
    table, sides = update.table, Kept.of(update.table).sides
    for player in picture["players"] if sides else ():
        if side := sides.get(table.seats[player["seat"]].who):
            player["team"] = side.team
            if side.role:
                player["role"] = side.role


FEATURE = Feature(
    "teams",
    kept=Kept,
    shown_of_player=ShownOfPlayer,
    commands=(ChooseTeam, ShuffleTeams),
    of_the_room=("next_sides",),
    after=_follow_the_seats,
    show=_show,
)
