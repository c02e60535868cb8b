"""Who counts as signed in, and so may be rated."""

import pytest


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
async def test_a_guest_is_not_signed_in_whatever_their_id_begins_with(hall):
    keys = map(str, range(10_000))
    key = next(each for each in keys if hall.ids.derived("guest", each, "Ada").startswith("x"))
    guest, _ = await hall.players.add("Ada", key)
    assert guest.id.startswith("x") and not guest.is_signed_in
    assert (await hall.players.by_outside_id("a user", "Bo")).is_signed_in
