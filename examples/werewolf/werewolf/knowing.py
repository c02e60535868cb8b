"""What each seat may know, and who hears whom."""

from msgspec import Struct

from parlour import Rng

from .village import Role, Side, Village


class View(Struct):
    day: int
    is_night: bool
    living: list[int]
    winner: Side | None
    roles: dict[int, Role]
    """Those that this seat knows."""
    cleared: list[int]
    """Those whom this seat, as the seer, knows to be no werewolves."""


def known_roles(village: Village, seat: int | None) -> dict[int, Role]:
    """Your own; the pack's, if you are of it; and a werewolf's that the seer has seen."""
    roles = dict(enumerate(village.roles))
    if village.winner:
        return roles
    if seat is None:
        return {}
    in_sight = {"werewolf": list(roles), "seer": village.seen, "villager": []}[roles[seat]]
    return {
        x: role for x, role in roles.items() if x == seat or (role == "werewolf" and x in in_sight)
    }


def view(village: Village, seat: int | None) -> View:
    roles = known_roles(village, seat)
    is_seer = seat is not None and village.roles[seat] == "seer"
    cleared = sorted(set(village.seen) - set(roles)) if is_seer else []
    return View(village.day, village.is_night, village.living, village.winner, roles, cleared)


def chat(village: Village, seat: int) -> dict[str, list[int] | None]:
    """The living talk by day, and the pack by night. The dead talk only among themselves."""
    if seat not in village.living:
        return {"the dead": [x for x in range(len(village.roles)) if x not in village.living]}
    if village.is_night:
        return {"the pack": village.wolves} if seat in village.wolves else {}
    return {"the village": None}


def resample(village: Village, seat: int, rng: Rng) -> None:
    """Deals the roles that `seat` does not know again, so that the game would still be going."""
    known = view(village, seat)
    unknown = [x for x in range(len(village.roles)) if x not in (*known.roles, *known.cleared)]
    if village.roles[seat] != "seer":
        village.seen = []
    while not village.winner:
        for each, role in zip(
            unknown, rng.shuffled([village.roles[x] for x in unknown]), strict=True
        ):
            village.roles[each] = role
        if 0 < len(village.wolves) < len(village.folk):
            return
