"""Writes random flows that wait inside expressions, and hold objects and closures meanwhile."""

from tests.flows.programs import NAMES, Writer, indented

CLASSES = """
@dataclass
class Purse:
    coins: int
    notes: list[int]

class Base:
    def __init__(self, notes):
        self.__notes, self.n = notes, 0
    def note(self, n):
        self.__notes[:1] = [n % 7]
        return len(self.__notes)
    @flow
    async def play(self, seat, n):
        self.n += n + self.note(await num(seat))
        return self.n % 7

class Card(Base):
    @flow
    async def play(self, seat, n):
        return n + await super().play(seat, n) if n % 2 else self.n

@flow
async def using(seat, function):
    return function(1) + function(await num(seat))
"""

START = [
    "purse, card, mine = Purse(0, s.xs), Card(s.xs), [5]",
    "tally, recent = defaultdict(lambda: a), deque([0], maxlen=3)",
    "def bump(n):",
    "    nonlocal b",
    "    b = (b + n) % 7",
    "    return b",
    "kept = bump",
]


class EverydayWriter(Writer):
    def __init__(self, seed):
        super().__init__(seed)
        self.may_wait = True

    def program(self):
        text = super().program().replace("    a, b = 1, 2\n", "    a, b = 1, 2\n" + self.start())
        return CLASSES + text.replace("log(a, s)", "log(a, s, purse, card.n, [*tally], recent)")

    def start(self):
        return "".join(line + "\n" for line in indented(START))

    def number(self, depth=2):
        """An expression that gives a small whole number."""
        if depth == 0 or self.random.random() < 0.15:
            return self.leaf()
        x, y, z = (self.number(depth - 1) for _ in range(3))
        name = self.pick(*NAMES)
        forms = [
            f"({x} + {y}) % 7", f"({x} and {y})", f"({x} or {y} and {z})", f"(not {x})",
            f"({x} if {y} else {z})", f"({x} < {y} <= {z})", f"log({x}, {y})", f"bump({x})",
            f"kept({x})", f"card.note({x})", f"tally[{x}]", f"[{x}, *mine, {y}][-1]",
            f"max(*s.xs, {x}, {y}, key=lambda n: n % (a + 1))", f"{{{x}: {y}}}.get({z}, 0)",
            f"Purse({x}, [{y}]).coins", f"len(s.xs[{x} : {y}])", f"({name} := {x})",
        ]  # fmt: skip
        if "'" not in x + y:
            forms.append(f"len(log(f'{{mine}} {{({x})}} {{s.xs}} {{({y}):>2}}')) % 7")
        if ":=" not in x + y + z:
            forms += [
                f"sum(log([{x} for {name} in range({y} % 3) if {z} != 1])) % 7",
                f"len(log({{{x}: {y} for {name} in reversed(mine[:2])}}))",
            ]
        if self.may_wait:
            forms += [f"await card.play(seat, {x})", f"await using(seat, {self.function()})"] * 2
        return f"({self.pick(*forms)})"

    def leaf(self):
        if self.may_wait and self.random.random() < 0.3:
            self.waits += 1
            return self.pick(f'(await ask("w{self.waits}", seat, Num)).n', "(await num(seat))")
        return self.pick(*NAMES, "len(mine)", "purse.coins", "recent[0]", "card.n", "2")

    def function(self):
        name = self.pick(*NAMES)
        return self.pick("bump", "kept", "card.note", f"partial(min, {name})", f"lambda n: {name}")

    def wait(self):
        if self.random.random() < 0.3:
            return super().wait()
        target = self.pick(*NAMES, "purse.coins", "card.n", f"tally[{self.number(1)}]")
        return [f"{target} {self.pick('=', '+=', '^=')} {self.number()}"]

    def statement(self, depth, in_loop, may_wait):
        before, self.may_wait = self.may_wait, may_wait
        try:
            if depth == 0 or self.random.random() < 0.8:
                return super().statement(depth, in_loop, may_wait)
            body = indented(self.block(depth - 1, True, may_wait))
            ending = ["else:", *indented(self.block(0, in_loop, may_wait))] * self.pick(0, 1)
            source = self.pick(
                f"product(mine[:2], range({self.number(1)} % 3))",
                f"chain([[1, 2]], zip(mine[:2], [{self.number(1)}]))",
                f"{self.pick('combinations', 'permutations')}([*s.xs[:2], {self.number(1)}], 2)",
            )
            loop = self.pick(
                f"for a, {self.pick('b', 'c')} in itertools.{source}:",
                f"while log(len(LOG)) < 150 and {self.test()}:",
            )
            return [loop, *body, *ending]
        finally:
            self.may_wait = before

    def simple(self, in_loop):
        return self.pick(
            super().simple(in_loop),
            super().simple(in_loop),
            [f"kept = {self.function()}"],
            [f"recent.append({self.number()})"],
            [f"purse.notes[-1:] = [{self.number()}]"],
        )
