import asyncio

import msgspec
from msgspec import Struct

from parlour import Game, InvalidSetup, State, ask, flow
from parlour.hall.accounts.owners import set_owner
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.plugins.content import StoredContent
from parlour.hall.settings import Settings
from parlour.hall.time import SECOND
from parlour.plugin import House
from parlour.store.content import add_content, met
from parlour.store.database import Sql, wall_time
from tests.hall.helpers import code_of, people, say
from tests.sample_games import Say


class Hand(Struct):
    items: dict[str, int]


class Word(Struct):
    kind: str


class Dealt(State):
    keys: list[str]


async def provide(supply):
    return Hand(await supply.draw("numbers", 3, int, {"own": 0}))


@flow
async def show_one(dealt):
    await ask("say", 0, Say)


game = Game(
    "deal",
    seats=1,
    house=Hand,
    provider=provide,
    unmet=lambda dealt: dealt.keys[1:],
    setup=lambda deal: Dealt(list(deal.house.items)),
    play=show_one,
    view=lambda dealt, _: dealt.keys,
)


async def test_nothing_is_met_twice_until_all_has_been_met(open_hall):
    async with open_hall([game]) as hall:
        await hall.database.write(add_content("deal", "numbers", dict.fromkeys("abcde", b"1")))
        ada, bo = await people(hall, 2)
        shown = []
        for _ in range(12):
            made = await hall.lobby.create(ada, NewTable("deal"))
            shown.append((await say(hall, made.table.id, ada)).view(0)[0])
        assert sorted(shown[:6]) == sorted(shown[6:]) == [*"abcde", "own"]

        both = await asyncio.gather(*(hall.lobby.create(bo, NewTable("deal")) for _ in range(2)))
        assert len({key for made in both for key in made.view(0)}) == 6


async def borrow(supply):
    return Hand(await supply.of("deal").draw("numbers", 3, int, {"own": 0}, among="abz"))


async def stock(supply):
    theirs = supply.of("deal")
    return [dict(await theirs.keys_by("words", "kind")), [*(await theirs.files()).items()]]


borrower = Game(
    "borrow",
    seats=1,
    house=Hand,
    provider=borrow,
    menu=stock,
    setup=lambda deal: Dealt(list(deal.house.items)),
    play=show_one,
    view=lambda dealt, _: dealt.keys,
)


async def test_a_game_draws_among_chosen_keys_of_another_and_uses_none_of_them_up(open_hall):
    async with open_hall([game, borrower]) as hall:
        await hall.database.write(add_content("deal", "numbers", dict.fromkeys("abcde", b"1")))
        [ada] = await people(hall, 1)
        made = await hall.lobby.create(ada, NewTable("borrow"))
        assert sorted(made.view(0)) == ["a", "b"]
        assert await hall.database.read(met("borrow", [ada.id])) == {"a": 1, "b": 1}
        assert await hall.database.read(met("deal", [ada.id])) == {}


async def test_a_menu_follows_each_import_and_its_undoing(open_hall):
    async with open_hall([game, borrower]) as hall:
        stored = StoredContent(hall.database, "deal", hall.time.wall)
        owner, guest = await people(hall, 2)
        await set_owner(hall.database, owner, True)

        async def bring(import_id, name, **kinds):
            rows = [("words", key, Word(kind), None) for key, kind in kinds.items()]
            await stored.store(import_id, name, rows)
            await asyncio.sleep(0.002)  # Imports are put in order by their times.
            return msgspec.json.decode(
                msgspec.json.encode(await hall.dealer.menu_of(borrower, owner.id))
            )

        await stored.add([("others", "up", Word("adverb"))])
        first = await bring("1", "a.csv", run="verb", cat="noun")
        assert first == [{"noun": ["cat"], "verb": ["run"]}, [["a.csv", ["run", "cat"]]]]
        for other in (guest.id, None):
            assert not (await hall.dealer.menu_of(borrower, other))[1]
        _, files = await bring("2", "b.csv", cat="noun")  # It adds nothing, but is a file.
        assert files == [["b.csv", ["cat"]], ["a.csv", ["run", "cat"]]]
        kinds, files = await bring("3", "a.csv", dog="noun")
        assert (kinds["noun"], files) == (["cat", "dog"], [["a.csv", ["dog"]], ["b.csv", ["cat"]]])
        await stored.undo("3")
        kinds, files = await hall.dealer.menu_of(borrower, owner.id)
        assert [*kinds["noun"]] == ["cat"] and [*dict(files)["a.csv"]] == ["run", "cat"]


async def provide_from_a_draft(supply):
    draft = await supply.draft(supply.options.draft)
    if draft is None or not draft.fields:
        raise InvalidSetup("bad_draft", "There is nothing to play.")
    return Hand(draft.fields)


async def list_drafts(supply):
    return [each.id for each in await supply.drafts()]


class Which(Struct):
    draft: str


from_a_draft = Game(
    "drafted",
    seats=2,
    options=Which,
    house=Hand,
    provider=provide_from_a_draft,
    menu=list_drafts,
    setup=lambda deal: Dealt(list(deal.house.items)),
    play=show_one,
    view=lambda dealt, _: dealt.keys,
)


def opening(hall, player, draft_id, key=None):
    return hall.lobby.create(player, NewTable("drafted", 2, {"draft": draft_id}, key=key))


async def test_each_table_plays_its_makers_draft_as_it_was_when_the_table_was_opened(open_hall):
    async with open_hall([from_a_draft]) as hall:
        (ada, bo), drafts = await people(hall, 2), House(hall, from_a_draft).drafts
        draft = await drafts.create(ada.id, {})
        menus = [await hall.dealer.menu_of(from_a_draft, each) for each in (ada.id, bo.id, None)]
        assert menus == [[draft.id], [], []]
        assert await code_of(opening(hall, ada, draft.id, "first")) == "bad_draft"

        tables = []
        for word in ("first", "second"):
            await drafts.change(draft.id, ada.id, lambda each, w=word: each.fields.update({w: 1}))
            tables.append((await opening(hall, ada, draft.id, word)).table.id)
        for other in (draft.id, "unknown", "\0"):
            assert await code_of(opening(hall, bo, other)) == "bad_draft"
        await drafts.delete(draft.id, ada.id, for_good=True)
        played = [(await hall.lobby.join(each, bo)).view(0) for each in tables]
        assert played == [["first"], ["first", "second"]]
        assert await code_of(opening(hall, ada, draft.id)) == "bad_draft"


async def test_a_tables_copy_of_a_draft_is_erased_only_once_the_table_has_started(tmp_path):
    hours, settings = 0, Settings(db=str(tmp_path / "db"), open_table_minutes=600)

    def copies():
        return (yield Sql("SELECT count(*) FROM documents WHERE kind LIKE '%of-a-table%'"))[0][0]

    async with Hall.open(
        settings, [from_a_draft], clock=lambda: wall_time() + hours * 3600 * SECOND
    ) as hall:
        (ada, bo), drafts = await people(hall, 2), House(hall, from_a_draft).drafts
        draft = await drafts.create(ada.id, {"word": 1})
        started, waiting = [(await opening(hall, ada, draft.id)).table.id for _ in range(2)]
        await hall.lobby.join(started, bo)
        hours = 2
        await drafts.create(bo.id, {})
        assert await hall.database.read(copies()) == 1
        assert (await hall.lobby.join(waiting, bo)).view(0) == ["word"]
