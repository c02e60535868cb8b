"""Recipes for quiz sets."""

import asyncio
import base64
import functools
import json
import re
from collections.abc import AsyncIterator
from typing import NamedTuple

from benchmarks.routes.calling import Call, upload
from benchmarks.routes.recipe import Calls, recipe
from benchmarks.routes.recipes.inputs import picture, sheet, text, zipped
from benchmarks.routes.world import World, shared

_HEADS = ["question", "correct", *(f"wrong{n}" for n in range(1, 6)), "explanation", "picture"]


class Owned(NamedTuple):
    maker: str
    id: str


@functools.cache
def _archive(questions: int, pictures: int) -> bytes:
    """The questions come to nearly the megabyte that a draft may have."""
    files = {f"{number}.png": picture(1, number) for number in range(pictures)}
    rows = [
        [text(400, n), *(text(150, (n, at)) for at in range(6)), text(400, -n), f"{n}.png"]
        for n in range(questions)
    ]
    rows = [row if row[-1] in files else [*row[:-1], ""] for row in rows]
    return zipped({"set.csv": sheet([_HEADS, *rows]), **files})


def _largest(world: World) -> bytes:
    return _archive(world.most(500), world.most(50, 1))


async def _uploaded(world: World, archive: bytes, maker: str | None = None) -> Owned:
    maker = maker or await world.player()
    call = Call(by=maker, query={"name": "set.zip"}, body=archive)
    return Owned(maker, json.loads((await world.make("POST /api/quiz/sets", call)).body)["id"])


@shared
async def wordy_set(world: World) -> Owned:
    return await _uploaded(world, _archive(world.most(500), 0))


@shared
async def largest_set(world: World) -> Owned:
    return await _uploaded(world, _largest(world))


async def _press(world: World, owned: Owned, button: str) -> str:
    """Presses one of the editor's buttons, and gives the set's page."""
    call = Call([owned.id], owned.maker, **upload("", b"", title="A", do=button, _revision="a.1."))
    await world.make("POST /quiz/sets/{id}", call)
    return (await world.make("GET /quiz/sets/{id}", Call([owned.id], owned.maker))).body.decode()


@shared
async def offer(world: World) -> list[str]:
    page = await _press(world, await largest_set(world), "offer")
    return [*re.search(r"/quiz/copies/([\w-]+)/([\w-]+)", page).groups()]


@shared
async def full_shelf(world: World) -> str:
    owned = await _uploaded(world, _archive(world.most(500), 0))
    link = re.search(r"/quiz/copies/[\w-]+/[\w-]+", await _press(world, owned, "offer"))[0]
    for _ in range(world.most(99)):
        await world.post(link, owned.maker)
    return owned.maker


@recipe("POST /api/quiz/sets")
async def uploading(world: World) -> Calls:
    """500 long questions and 50 MB of pictures."""
    return Call(by=await world.player(), query={"name": "set.zip"}, body=_largest(world))


@recipe("POST /quiz/sets")
async def uploading_by_form(world: World) -> Calls:
    """500 long questions and 50 MB of pictures."""
    return Call(by=await world.player(), **upload("set.zip", _largest(world)))


@recipe("POST /quiz/sets", refusal=422)
async def being_asked(world: World) -> Calls:
    """A ZIP of 50 MB, carried to and fro by a page that asks how to read it."""
    rows = [["question", "A", "B", "C", "D", "answer"], ["Which?", *"wxyz", "2"]]
    files = {f"{n}.png": picture(1, n) for n in range(world.most(50, 1))}
    carried = base64.b64encode(zipped({"set.csv": sheet(rows), **files})).decode()
    return Call(by=await world.player(), **upload("", b"", name="set.zip", carried=carried))


@recipe("GET /api/quiz/sets", "GET /quiz/sets", "GET /games/{game}")
async def listing(world: World) -> Calls:
    """100 quiz sets of 500 long questions."""
    return Call(["quiz"], await full_shelf(world))


@recipe(
    *("GET /api/quiz/sets/{id}", "GET /quiz/sets/{id}", "GET /quiz/sets/{id}/preview"),
    *("GET /api/quiz/sets/{id}/download", "GET /quiz/sets/{id}/download"),
    "POST /quiz/sets/{id}/restore",
)
async def reading(world: World) -> Calls:
    """500 long questions and 50 MB of pictures."""
    maker, id = await largest_set(world)
    return Call([id], maker)


@recipe("POST /quiz/sets/{id}")
async def typing(world: World) -> Calls:
    """A new title for 500 long questions."""
    maker, id = await largest_set(world)
    forms = (upload("", b"", title=text(150, n), _revision=f"b.{n}.") for n in range(1200))
    return [Call([id], maker, **form) for form in forms]


@recipe("POST /quiz/sets/{id}")
async def adding_a_photo(world: World) -> Calls:
    """A photo of 25 MB."""
    maker, id = await wordy_set(world)
    return Call([id], maker, **upload("photo.png", picture(world.most(25, 1))))


@recipe("GET /quiz/sets/{id}/pictures/{digest}")
async def own_picture(world: World) -> Calls:
    """A picture in the largest set."""
    maker, id = await largest_set(world)
    page = await world.make("GET /quiz/sets/{id}", Call([id], maker, query={"question": "q1"}))
    return Call([id, re.search(r"/pictures/(\w+)", page.body.decode())[1]], maker)


@recipe("GET /quiz/pictures/{id}")
async def picture_in_play(world: World) -> Calls:
    """A picture of 10 MB."""
    row = ["Which?", *"abcdef", "", "a.png"]
    files = {"set.csv": sheet([_HEADS, row]), "a.png": picture(world.most(10, 1))}
    maker, id = await _uploaded(world, zipped(files))
    path = f"/api/matches/{await world.table(maker, 'quiz', options={'set': id})}"
    while not (found := re.search(r"/quiz/pictures/([\w-]+)", str(await world.get(path, maker)))):
        await asyncio.sleep(0.05)
    return Call([found[1]])


@recipe("GET /quiz/copies/{id}/{secret}", "POST /quiz/copies/{id}/{secret}")
async def copying(world: World) -> Calls:
    """500 long questions and 50 MB of pictures."""
    return Call(await offer(world), await world.player())


@recipe("POST /quiz/sets/new")
async def writing(world: World) -> Calls:
    """The longest title, up to the limit of 100 sets."""
    return Call((), await world.player(), {"title": text(150)})


@recipe("DELETE /api/quiz/sets/{id}", "POST /quiz/sets/{id}/erase")
async def deleting(world: World) -> Calls:
    """Copies of the largest set."""
    link, player = "/quiz/copies/" + "/".join(await offer(world)), await world.player()

    async def copies() -> AsyncIterator[Call]:
        for _ in range(90):
            yield Call([(await world.post(link, player)).rpartition("/")[2]], player)

    return copies()
