"""Works every rating out again from the matches that made it."""

from collections import defaultdict
from collections.abc import Iterator

from parlour.hall.features.ratings import METHOD, rated, unrated
from parlour.store.ratings import Rating, RatingChange


def faults_in(ratings: list[Rating], changes: list[RatingChange]) -> Iterator[str]:
    steps: dict[tuple[str, str, int], Rating] = {
        (c.game, c.player_id, c.matches): c for c in changes
    }
    matches: defaultdict[tuple[str, int], list[RatingChange]] = defaultdict(list)
    last: dict[tuple[str, str], Rating] = {}
    for each in sorted(changes, key=lambda change: change.matches):
        if each.method == METHOD:
            matches[each.match_id, each.at].append(each)
        last[each.game, each.player_id] = each
    for (match_id, _), rows in matches.items():
        before = {
            c.player_id: steps.get(
                (c.game, c.player_id, c.matches - 1), unrated(c.game, c.player_id)
            )
            for c in rows
        }
        after = rated(before, {c.player_id: c for c in rows}) if len(rows) > 1 else {}
        if not all(_is_same(each, after.get(each.player_id)) for each in rows):
            yield f"The ratings after match {match_id} do not follow from those before it."
    now = {(each.game, each.player_id): each for each in ratings}
    for game, player_id in sorted(now.keys() | last.keys()):
        if not _is_same(now.get((game, player_id)), last.get((game, player_id))):
            yield f"The {game} rating of player {player_id} is not what their matches made it."


def _is_same(one: Rating | None, other: Rating | None) -> bool:
    if one is None or other is None:
        return False
    return (one.matches, one.rating) == (other.matches, other.rating)
