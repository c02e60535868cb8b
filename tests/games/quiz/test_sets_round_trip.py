"""A set that is written in the editor, downloaded and uploaded again comes back equal."""

import io
import random
import zipfile
from urllib.parse import unquote

import pytest
from PIL import Image

from tests.games.quiz.sets import (
    edit,
    sums,
    uploaded,
)
from tests.web.test_mounting import club  # noqa: F401 (It is a fixture.)

pytestmark = pytest.mark.slow


WORDS = (
    *("007", "1/2", "=1+1", "-40", "1E5", "TRUE", "False", "no", "N/A", "2024-01-02", "A) one"),
    *("a|b;c", '"so", then', "&amp;", "<img src=a.png>", "_x000D_", "Ã©", "São", "東京", "שלום"),
    *("👩‍🔬", "Both A and B", "None of the above", "two\nlines", "  spaced  out ", "#1", "1,000"),
)


def any_form(rng):
    """Gives a finished question's form, with leftovers from the other kinds."""

    def words(chance=1.0):
        return " ".join(rng.sample(WORDS, rng.randint(1, 3))) if rng.random() < chance else ""

    letters = "ABCDEF"[: rng.randint(2, 6)]
    return {
        "kind": rng.choice(["one", "several", "true_or_false", "typed"]),
        "text": words(),
        **{f"answer_{x.lower()}": y for x, y in zip(letters, rng.sample(WORDS, 6), strict=False)},
        "right": rng.choice(letters),
        "ticked": rng.sample(letters, rng.randint(2, len(letters))),
        "keeps_order": rng.choice(["", "yes"]),
        "truth": rng.choice(["True", "False"]),
        "accepted": "\n".join(rng.sample(WORDS, rng.randint(1, 12))),
        "seconds": rng.choice(["", "5", "300"]),
        "points": rng.choice(["", "double", "none"]),
        **{
            each: words(0.5)
            for each in ("explanation", "picture_description", "category", "source")
        },
    }


def any_picture(rng):
    buffer, size = io.BytesIO(), (rng.randint(20, 90), rng.randint(20, 90))
    picture = Image.frombytes("RGB", size, rng.randbytes(size[0] * size[1] * 3))
    picture.save(buffer, rng.choice(["JPEG", "PNG", "WEBP", "GIF"]))
    name = rng.choice(["image.jpg", "Å  b.png", ".hidden.png", "questions.xlsx", "no.png"])
    return {"upload": (name, buffer.getvalue())}


def pictures_in(download):
    with zipfile.ZipFile(io.BytesIO(download)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "questions.xlsx"}


@pytest.mark.parametrize(("seed", "with_pictures"), [(1, True), (2, False)])
def test_a_set_that_is_downloaded_and_uploaded_comes_back_equal(server, seed, with_pictures):
    rng, maker, colleague = random.Random(seed), server.player(), server.player()
    id = uploaded(maker, sums(24))["id"]
    edit(maker, id, title='Año "7"; ½')
    for number in range(1, 25):
        files = any_picture(rng) if with_pictures and number % 2 else None
        assert edit(maker, id, f"q{number}", files, **any_form(rng)).status_code == 303
    first = maker.get(f"/api/quiz/sets/{id}").json()
    download = maker.get(f"/api/quiz/sets/{id}/download").raise_for_status()
    name = unquote(download.headers["content-disposition"].partition("UTF-8''")[2])
    second = uploaded(colleague, download.content, name)

    assert name == 'Año "7"; ½' + (".zip" if with_pictures else ".xlsx")
    assert len(first["questions"]) == 24
    assert second == first | {"id": second["id"], "changed_at": second["changed_at"]}
    if with_pictures:
        again = colleague.get(f"/api/quiz/sets/{second['id']}/download").content
        assert len(pictures_in(again)) == 12 and pictures_in(again) == pictures_in(download.content)
