"""Drafts and files as a plugin uses them, on each database."""

import asyncio
import random
from contextlib import asynccontextmanager

import pytest

from parlour.games.escape import game as escape
from parlour.games.tictactoe import game as tictactoe
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.plugin import House, Refused, Seat, clean_file
from parlour.store.database import Sql, wall_time
from tests.games.escape.media import png, wav

DAY = 86_400 * 10**6


@asynccontextmanager
async def house_on(db, game=tictactoe, clock=wall_time, **settings):
    async with Hall.open(
        Settings(db=str(db), **settings), [tictactoe, escape], clock=clock
    ) as hall:
        yield House(hall, game)


async def refusal_of(call):
    with pytest.raises(Refused) as refusal:
        await call
    return refusal.value.code


async def pieces_in(house):
    def count():
        return (yield Sql("SELECT count(*) FROM documents WHERE kind LIKE '%piece%'"))[0][0]

    return await house.storage.database.read(count())


class Tab:
    """A page that shows one part, and counts its saves as the script does."""

    def __init__(self, house, draft, part=""):
        self.house, self.id, self.part = house, draft.id, part
        self.fields, self.revision, self.count = dict(draft.part(part)), draft.revision_of(part), 0

    def type(self, **changes):
        """Gives the request, which may then be sent at any time, and more than once."""
        self.fields |= changes
        self.count += 1
        fields, revision = dict(self.fields), self.revision.replace(".0.", f".{self.count}.", 1)
        return lambda: self.house.drafts.change(
            self.id, "ada", lambda draft: draft.save(self.part, fields, revision)
        )


@pytest.mark.slow
async def test_two_servers_lose_none_of_many_saves_made_at_once(cluster):
    url = cluster.new_database()
    async with house_on(url) as one, house_on(url) as other:
        draft = await one.drafts.create("ada", {"shared": "old"})
        tabs = [Tab(house, draft) for house in (one, other) * 8]
        saves = [tab.type(shared=f"text {n}", **{f"own{n}": n}) for n, tab in enumerate(tabs)]
        adds = [t.house.drafts.change(draft.id, "ada", lambda d: d.add_part({}), "k") for t in tabs]
        await asyncio.gather(*(save() for save in saves), *adds)
        draft = await other.drafts.get(draft.id, "ada")
    assert [draft.fields[f"own{n}"] for n in range(16)] == [*range(16)]
    texts = [draft.fields["shared"], *(each.value for each in draft.clashes)]
    assert sorted(texts) == sorted(f"text {n}" for n in range(16))
    assert len(draft.parts) == 1


async def test_each_tabs_last_words_are_kept_however_saves_are_delayed_or_repeated(tmp_path):
    async with house_on(tmp_path / "db") as house:
        for seed in range(15):
            rng, draft = random.Random(seed), await house.drafts.create("ada", {})
            tabs, requests = [Tab(house, draft) for _ in range(1 + seed % 3)], []
            for n in range(8):
                request = rng.choice(tabs).type(**{rng.choice("xy"): f"text {n}"})
                requests += [request] * rng.randint(1, 2)
            rng.shuffle(requests)
            for request in requests:
                await request()
            draft = await house.drafts.get(draft.id, "ada")
            kept = [*draft.fields.items(), *((each.field, each.value) for each in draft.clashes)]
            assert sorted(kept) == sorted(each for tab in tabs for each in tab.fields.items())


async def test_words_typed_into_something_deleted_bring_it_back(db):
    async with house_on(db) as house:
        draft = await house.drafts.create("ada", {}, {"a": {"title": "A"}, "b": {}})
        tab = Tab(house, draft, "a")
        await house.drafts.change(draft.id, "ada", lambda each: each.remove_part("a"))
        await house.drafts.delete(draft.id, "ada")
        await tab.type()()
        assert await house.drafts.list("ada") == []
        await tab.type(body="More")()
        (draft,) = await house.drafts.list("ada")
    assert [*draft.parts.items()] == [("a", {"title": "A", "body": "More"}), ("b", {})]


async def test_a_file_is_stored_once_and_stays_while_anything_holds_it(db):
    async with house_on(db) as house:
        drafts, files = house.drafts, house.files
        draft = await drafts.create("ada", {"title": "Mine"})
        file = await drafts.add_file(draft.id, "ada", "map.png", png())
        assert await drafts.add_file(draft.id, "ada", "MAP.png", png()) == file
        copy = await drafts.copy(draft.id, "bo")
        await files.keep("event", "ada", [file])
        assert await refusal_of(drafts.get(copy.id, "ada")) == "not_the_author"
        assert await drafts.deal(copy.id, "ada") is None
        assert await refusal_of(House(house._hall, escape).files.get(file.id)) == "no_such_file"

        await drafts.delete(draft.id, "ada", for_good=True)
        await files.release("event")
        assert (await files.read(await files.get(file.id)), await pieces_in(house)) == (png(), 1)
        assert (await drafts.usage("ada"))[0] == 0
        await drafts.delete(copy.id, "bo", for_good=True)
        assert await pieces_in(house) == 0


async def test_the_allowance_refuses_only_what_is_new(db):
    async with house_on(db, player_storage_mb=1) as house:
        drafts, elsewhere = house.drafts, House(house._hall, escape).drafts
        first, second = await drafts.create("ada", {}), await elsewhere.create("ada", {})
        await drafts.add_file(first.id, "ada", "a.wav", wav(300_000))
        more = (second.id, "ada", "b.wav", wav(300_001))
        assert await refusal_of(elsewhere.add_file(*more)) == "storage_full"
        await drafts.change(first.id, "ada", lambda draft: draft.remove_file("a.wav"))
        # What was deleted is erased only if that makes enough room.
        huge = elsewhere.add_file(second.id, "ada", "c.wav", wav(600_000))
        assert await refusal_of(huge) == "storage_full"
        assert (await drafts.get(first.id, "ada")).removed
        await elsewhere.add_file(*more)
        assert not (await drafts.get(first.id, "ada")).removed

        old = dict([clean_file("old.wav", wav(600_000), is_new=False)])
        draft = await drafts.create("guest", {}, files=old, is_new=False)
        await house.storage.hand_over("guest", "ada")
        await Tab(house, draft).type(title="Still mine")()
        assert (await drafts.list("ada"))[0].fields == {"title": "Still mine"}
        assert await refusal_of(drafts.create("ada", {})) == "storage_full"


async def test_what_was_deleted_goes_after_thirty_days_but_a_match_keeps_its_files(tmp_path):
    days = 0
    async with house_on(tmp_path / "db", clock=lambda: wall_time() + days * DAY) as house:
        drafts = house.drafts
        draft = await drafts.create("ada", {})
        file = await drafts.add_file(draft.id, "ada", "map.png", png())
        assert (await drafts.deal(draft.id, "ada")).files == [file]
        match = await house.matches.create([Seat("x", "X"), Seat("o", "O")])
        await drafts.delete(draft.id, "ada")
        for days, can_be_restored in [(29, 1), (31, 0)]:  # noqa: B007 (The clock reads it.)
            await drafts.create("bo", {})
            assert len(await drafts.list("ada", deleted=True)) == can_be_restored
        assert await house.files.read(file) == png()
        await house.documents.change(erase=[match.id])
        days = 62
        await drafts.create("bo", {})
        assert await pieces_in(house) == 0


async def test_a_refused_change_leaves_the_draft_as_it_was(tmp_path):
    async with house_on(tmp_path / "db") as house:
        draft = await house.drafts.create("ada", {"title": "Short"})
        assert await refusal_of(Tab(house, draft).type(title="x" * 2**20)()) == "too_large"
        for revision in ("", "a.b.c", "\0.1."):
            saving = house.drafts.change(draft.id, "ada", lambda d, r=revision: d.save("", {}, r))
            assert await refusal_of(saving) == "bad_revision"
        assert await house.drafts.get(draft.id, "ada") == draft
