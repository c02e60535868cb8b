"""Recipes for the owners' pages, and for deals from the banks that they fill."""

import functools
import itertools
import re
from collections.abc import AsyncIterator

from benchmarks.routes.calling import Call, upload
from benchmarks.routes.recipe import Calls, recipe
from benchmarks.routes.recipes.inputs import WORDS, sheet, text
from benchmarks.routes.world import World, shared


@functools.cache
def _questions(count: int, seed: int = 0) -> bytes:
    """45,000 of them are nearly the 5 MB that may be uploaded."""
    heads = ["difficulty", "category", "question", "correct", "wrong1", "wrong2", "wrong3"]
    rows = (
        ["easy", WORDS[n % 50], f"{text(75, (seed, n))}?", *WORDS[n % 600 : n % 600 + 4]]
        for n in range(count)
    )
    return sheet([heads, *rows])


@shared
async def owner(world: World) -> str:
    made = await world.post("/api/players", name="Owner")
    world.command("host", "owner", made["id"])
    return made["token"]


@shared
async def trivia_bank(world: World) -> None:
    (file := world.server.folder / "questions.csv").write_bytes(_questions(world.most(45_000, 20)))
    world.command("trivia", "import", file)


@recipe("GET /content", "GET /content/{name}", "GET /content/{name}/export")
async def searching(world: World) -> Calls:
    """45,000 questions."""
    await trivia_bank(world)
    return Call(["trivia"], await owner(world), query={"search": "abcd", "xlsx": "true"})


@recipe("POST /content/{name}/import")
async def previewing(world: World) -> Calls:
    """A preview of 45,000 questions, in 5 MB."""
    await trivia_bank(world)
    form = upload("more.csv", _questions(world.most(45_000, 20), 1))
    return Call(["trivia"], await owner(world), **form)


@recipe("POST /content/{name}/remove")
async def removing(world: World) -> Calls:
    """50 of 45,000 questions."""
    await trivia_bank(world)
    call = Call(["trivia"], await owner(world))
    page = (await world.make("GET /content/{name}", call)).body.decode()
    return Call(call.ids, call.by, {"key": re.findall(r'name="key" value="([^"]+)"', page)})


@recipe("POST /api/matches", at_once=1)
async def dealing(world: World) -> Calls:
    """Deals from 50,000 phrases."""
    pairs = itertools.islice(itertools.product(WORDS, repeat=2), world.most(50_000))
    (file := world.server.folder / "phrases.txt").write_text("\n".join(map(" ".join, pairs)))
    world.command("hangman", "import", file)

    async def deals() -> AsyncIterator[Call]:
        while True:
            player = await world.player()
            for _ in range(20):
                yield Call((), player, {"game": "hangman", "options": {"tier": "short", "bet": 5}})

    return deals()


@recipe("POST /content/{name}/undo")
async def undoing(world: World) -> Calls:
    """An import of 45,000 questions."""
    await trivia_bank(world)
    call = Call(["trivia"], await owner(world))
    page = (await world.make("GET /content/{name}", call)).body.decode()
    return Call(call.ids, call.by, {"import": re.search(r'name="import" value="([^"]+)"', page)[1]})
