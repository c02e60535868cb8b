"""The teams that a game declares, and how a match's seats are dealt to them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from parlour.engine.rules.errors import InvalidSetup

_LONGEST_NAME = 24


class Teams:
    """`Teams` declares the sides of a game, as `Game(teams=...)`. See [Teams](teams.md).

    >>> teams = Teams("Red", "Blue", roles=["Spymaster"])
    >>> teams.least, teams.most
    (2, None)
    >>> teams.deal({"Red": 3, "Blue": 2})
    {'Red': [0, 2, 4], 'Blue': [1, 3]}

    Args:
        names: What the teams are called, in up to 24 characters each.
        size: How many members each team has: a number, or `(least, most)`. By default a team needs
            one member, and one more for each role, and may have any number.
        roles: The names of the roles. Each team has one holder of each.
    """

    def __init__(
        self,
        *names: str,
        size: int | tuple[int, int | None] | None = None,
        roles: Iterable[str] = (),
    ) -> None:
        if isinstance(roles, str):
            raise ValueError(f"`roles` is a list, as in roles=[{roles!r}].")
        self.names = _checked_names(names, "team")
        """The teams' names, in order."""
        self.roles = _checked_names(tuple(roles), "role")
        """The roles' names, in order."""
        if not names:
            raise ValueError('`Teams` takes the names of the teams, as in Teams("Red", "Blue").')
        least, most = (1 + len(self.roles), None) if size is None else _checked_size(size)
        if least < len(self.roles):
            raise ValueError(f"A team of {least} cannot fill {len(self.roles)} roles.")
        self.least: int = least
        """The fewest members that a team may have."""
        self.most: int | None = most
        """The most members that a team may have, or `None` if only the game's seats limit it."""

    def even(self, seats: int) -> dict[str, int]:
        """Returns sizes that share out so many seats evenly. The first teams get any left over."""
        each, left_over = divmod(seats, len(self.names))
        return {name: each + (at < left_over) for at, name in enumerate(self.names)}

    def deal(self, sizes: Mapping[str, int]) -> dict[str, list[int]]:
        """Returns each team's seats, numbered so that the teams alternate.

        A team's first seats hold its roles. It raises `InvalidSetup` if the sizes will not do.
        """
        if not isinstance(sizes, Mapping) or sizes.keys() != set(self.names):
            raise InvalidSetup("bad_teams", f"Give a size for each of {', '.join(self.names)}.")
        for name, size in sizes.items():
            if type(size) is not int or size < self.least:
                raise InvalidSetup("bad_teams", f"{name} needs {self.least} or more players.")
            if self.most is not None and size > self.most:
                raise InvalidSetup("bad_teams", f"{name} may have {self.most} or fewer players.")
        seats = count()
        dealt: dict[str, list[int]] = {name: [] for name in self.names}
        for place in range(max(sizes.values())):
            for name in self.names:
                if place < sizes[name]:
                    dealt[name].append(next(seats))
        return dealt

    def team_and_role(self, dealt: Mapping[str, Sequence[int]], seat: int) -> dict[str, str]:
        """Returns a seat's `team` and any `role`, given the teams as they were dealt."""
        for name, seats in dealt.items():
            if seat in seats:
                roles = self.roles[seats.index(seat) :]
                return {"team": name} | ({"role": roles[0]} if roles else {})
        return {}

    def __repr__(self) -> str:
        return f"<Teams {', '.join(self.names)}>"


def why_unfit(teams: object, seats: range, *, joins: bool, cashes_out: bool) -> str | None:
    """Says why a game with these counts of seats cannot have these teams, if it cannot."""
    if not isinstance(teams, Teams):
        return '`teams` takes a Teams, as in Teams("Red", "Blue").'
    if joins:
        return "teams are fixed at the deal, so a game that has them cannot have `join`."
    if cashes_out:
        return "with `stake` and `leave` each player wins their own chips, so there are no teams."
    sides = len(teams.names)
    if seats[0] < (fewest := sides * teams.least):
        return f"its teams need at least {fewest} seats in all, but `seats` allows {seats[0]}."
    if teams.most is not None and seats[-1] > (most := sides * teams.most):
        return f"its teams hold at most {most} seats in all, but `seats` allows {seats[-1]}."
    return None


def side_of(teams: Mapping[str, Iterable[int]] | None, seat: int) -> list[int]:
    """Gives the seats that win or lose with this one, itself included."""
    return next(([*seats] for seats in (teams or {}).values() if seat in seats), [seat])


def _checked_names(names: tuple[str, ...], what: str) -> tuple[str, ...]:
    for name in names:
        is_text = isinstance(name, str) and name.isprintable() and name == name.strip()
        if not is_text or not 0 < len(name) <= _LONGEST_NAME:
            raise ValueError(f"A {what}'s name is 1 to {_LONGEST_NAME} characters, not {name!r}.")
    if len(set(names)) < len(names):
        raise ValueError(f"Each {what} needs a name of its own.")
    return tuple(map(str, names))


def _checked_size(size: object) -> tuple[int, int | None]:
    match (size, size) if isinstance(size, int) else size:
        case (int(least), int() | None as most) if least >= 1 and (most is None or most >= least):
            return least, most
    raise ValueError("A team's `size` is a number from 1, or the least and the most, as in (2, 4).")
