"""Texts and files as large as the limits allow."""

import csv
import functools
import io
import itertools
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from PIL import Image

WORDS = ["".join(each) for each in itertools.product("abcde", repeat=4)]


def text(length: int, seed: object = 0) -> str:
    """Texts of different seeds differ, so that no cache answers for both."""
    return " ".join(Random(str(seed)).choices(WORDS, k=length // 5 + 1))[: length - 1] + "z"


def name(number: int) -> str:
    return f"{number} {text(40, number)}"[:39] + "z"


@functools.cache
def picture(megabytes: float, seed: int = 0) -> bytes:
    """It is faint noise, in an uncompressed PNG of about this size."""
    side, file = int((megabytes * 10**6 / 3) ** 0.5), io.BytesIO()
    pixels = Random(seed).randbytes(3 * side * side).translate(bytes(range(8)) * 32)
    Image.frombytes("RGB", (side, side), pixels).save(file, "png", compress_level=0)
    return file.getvalue()


def sheet(rows: Iterable[Sequence[str]]) -> bytes:
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return file.getvalue()
