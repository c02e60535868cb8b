import pytest

from parlour.hall.accounts.logins import Accounts, Caller
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.settings import Settings
from parlour.plugin import clean_name, name_key


@pytest.mark.parametrize("name", ["\u3164", "\u2800\u2800", "\uffa0 \u200d", "\ufe0f", "\u034f"])
def test_a_name_must_show_something(name):
    with pytest.raises(Refused, match="visible"):
        clean_name(name)


def test_names_that_look_alike_have_one_key():
    alike = ["Hana", "hana", "Ha\u200dna", "Ｈａｎａ", "Hana\u3164", "Hana\ufe0f"]
    assert {name_key(each) for each in alike} == {"hana"} != {name_key("Hána")}
    assert clean_name("👩\u200d🚀 ❤\ufe0f") == "👩\u200d🚀 ❤\ufe0f"


async def test_namesakes_at_one_table_are_numbered(hall):
    first, *others = [
        (await hall.players.add(name))[0] for name in ("Hana", "Hana 2", "ha\u200dna")
    ]
    table = (await hall.lobby.create(first, NewTable("count", 3))).table
    for player in others:
        table = (await hall.lobby.join(table.id, player)).table
    assert [seat.name for seat in table.seats.values()] == ["Hana", "Hana 2", "ha\u200dna 3"]


async def test_a_form_that_is_sent_again_makes_one_guest(tmp_path, clock):
    async with Hall.open(Settings(db=str(tmp_path / "db")), clock=clock) as hall:
        ada, _ = await hall.players.add("Ada", "secret")
        again, token = await hall.players.add("Ada", "secret")
        assert again == ada == await hall.players.by_token(token)
        assert (await hall.players.add("Bo", "secret"))[0].id != ada.id
        clock.jump(601)
        assert (await hall.players.add("Ada", "secret"))[0].id != ada.id

        cy, token = await hall.players.add("Cy", "other")
        accounts = Accounts(hall)
        await accounts.sign_out(Caller(cy, await accounts.token(token)), abandon=True)
        assert (await hall.players.add("Cy", "other"))[0].id != cy.id
