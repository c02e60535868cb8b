"""Solves the bundled scenario from what its players are shown. It never reads an answer."""

import re
from itertools import permutations
from math import lcm


def note_lines(bodies):
    return re.findall(r"^\d\. (.*)", bodies["note"], re.MULTILINE)


def quote(body):
    return re.findall(r"^> (.*)", body, re.MULTILINE)[-1]


def note(bodies):
    return "".join(line[0] for line in note_lines(bodies))


def mirror(bodies):
    assert "twenty-five past four" in bodies["mirror"]
    return "{}:{}".format(*divmod(12 * 60 - (4 * 60 + 25), 60))


def bell(bodies):
    rings = re.findall(r"(\d+) ([ap])m", quote(bodies["bell"]))
    return "".join(chr(96 + int(hour) + 12 * (half == "p")) for hour, half in rings)


def drawer(bodies):
    def fits(code, tried, result):
        right = {"No": 0, "One": 1, "Two": 2}[result.split()[0]]
        placed = sum(a == b for a, b in zip(code, tried.split(), strict=True))
        return len(set(code) & set(tried)) == right and placed == ("its place" in result)

    rows = re.findall(r"\| (\d \d \d) \| (.*) \|", bodies["drawer"])
    codes = permutations("0123456789", 3)
    (only,) = [code for code in codes if all(fits(code, *row) for row in rows)]
    return "".join(only)


def cuckoo(bodies):
    song = re.sub("[A-Z]", lambda m: chr((ord(m[0]) - 68) % 26 + 65), quote(bodies["cuckoo"]))
    return {"TWO BULBS, NO LIGHT, FULL OF SAND": "an egg timer"}[song]


def parade(bodies):
    (only,) = [
        line
        for line in map("".join, permutations(re.findall(r"an? \*\*(\w)", bodies["parade"])))
        if {line[0], line[-1]} == {"E", "S"}
        and "LA" in line
        and line.index("T") > line.index("A")
        and abs(line.index("T") - line.index("S")) > 1
    ]
    return only


def gears(bodies):
    teeth = [int(each) for each in re.findall(r"\*\*(\d+)\*\*", bodies["gears"])]
    return str(lcm(*teeth) // min(teeth))


def cat(bodies):
    return re.search("tic...", quote(bodies["cat"]).replace(" ", ""))[0]


def door(bodies):
    lines, watches = note_lines(bodies), re.findall(r"(\d):(\d\d)", quote(bodies["door"]))
    return "".join(lines[int(line) - 1].split()[int(word) - 1][0] for line, word in watches)


SOLVERS = {f.__name__: f for f in (note, mirror, bell, drawer, cuckoo, parade, gears, cat, door)}
