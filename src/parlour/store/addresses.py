"""The addresses at which players are sent notices."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from parlour.store.database import Query, Sql, marks

Channel = Literal["push", "mail", "webhook"]


class Address(Struct, frozen=True):
    """An `Address` is one row of the table `addresses`."""

    id: str
    player_id: str
    channel: Channel
    target: str
    """What its channel needs in order to reach it."""
    language: str = ""
    is_on: int = 1
    """Whether its player wants notices there."""
    made_at: int = 0


WEBHOOK = Address("webhook", "", "webhook", "")
"""The host's webhook has no row, since its address is a setting."""

_COLUMNS = ", ".join(Address.__struct_fields__)


def put(address: Address) -> Query[None]:
    """Stores an address, in place of any with its id. What was waiting for that one is dropped."""
    yield Sql("DELETE FROM notices WHERE address_id = ?", [address.id])
    changed = ", ".join(f"{name} = excluded.{name}" for name in Address.__struct_fields__[1:])
    yield Sql(
        f"INSERT INTO addresses ({_COLUMNS}) VALUES ({marks(Address.__struct_fields__)})"
        f" ON CONFLICT (id) DO UPDATE SET {changed}",
        astuple(address),
    )


def by_id(address_id: str) -> Query[Address | None]:
    if address_id == WEBHOOK.id:
        return WEBHOOK
    rows = yield Sql(f"SELECT {_COLUMNS} FROM addresses WHERE id = ?", [address_id])
    return Address(*rows[0]) if rows else None


def of_players(player_ids: Sequence[str]) -> Query[list[Address]]:
    """Returns the players' addresses, the oldest first."""
    query = f"SELECT {_COLUMNS} FROM addresses WHERE player_id IN ({marks(player_ids)})"
    return sorted((Address(*row) for row in (yield Sql(query, player_ids))), key=_age)


def _age(address: Address) -> tuple[int, str]:
    return address.made_at, address.id


def remove(address_id: str) -> Query[None]:
    yield Sql("DELETE FROM addresses WHERE id = ?", [address_id])
    for table in ("notices", "paces"):
        yield Sql(f"DELETE FROM {table} WHERE address_id = ?", [address_id])


def switch(address_id: str, is_on: bool) -> Query[None]:
    yield Sql("UPDATE addresses SET is_on = ? WHERE id = ?", [int(is_on), address_id])


def set_language(player_id: str, language: str) -> Query[None]:
    yield Sql("UPDATE addresses SET language = ? WHERE player_id = ?", [language, player_id])


def spend(key: str, now: int, gap: int, burst: int) -> Query[bool]:
    """Counts one use of a limit that allows `burst` at once and then one every `gap`.

    It returns False if none is left. The count is a row of `paces` that belongs to no address.
    """
    key = f"limit {key}"
    yield Sql("DELETE FROM paces WHERE address_id = ? AND spent_until < ?", [key, now])
    rows = yield Sql(
        "INSERT INTO paces VALUES (?, 0, ?) ON CONFLICT (address_id) DO UPDATE"
        " SET spent_until = paces.spent_until + ? WHERE paces.spent_until <= ? RETURNING 1",
        [key, now + gap, gap, now + (burst - 1) * gap],
    )
    return bool(rows)


def forget_spent(now: int) -> Query[None]:
    """Removes each row of `paces` that has run out and belongs to no address."""
    yield Sql(
        "DELETE FROM paces WHERE spent_until < ? AND address_id <> ?"
        " AND NOT EXISTS (SELECT 1 FROM addresses WHERE id = paces.address_id)",
        [now, WEBHOOK.id],
    )
