"""Writes random flows, from a seed."""

import random

NAMES = ("a", "b", "c")
FLOWS = ("main", "middle", "leaf")


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.waits = 0

    def program(self):
        lines = []
        for index, name in enumerate(FLOWS):
            self.callees = FLOWS[index + 1 :]
            start = [
                "a, b = 1, 2",
                "mine = s.xs if len(s.xs) % 2 else [3, 4]",
                "s.xs += [log(1)] * (len(LOG) < 40)",
            ]
            start += ["c = 3"] * (self.random.random() < 0.8)
            body = [*start, *self.block(3, False, True), *self.block(2, False, True), "log(a, s)"]
            self.ending = "None" if name == "main" else "a"
            body = [line.replace("RESULT", self.ending) for line in [*body, "return RESULT"]]
            lines += ["@flow", f"async def {name}(s, seat=0):", *indented([*body, "c = 0"])]
        return "\n".join(lines) + "\n"

    def pick(self, *choices):
        return self.random.choice(choices)

    def number(self):
        x, y = self.pick(*NAMES), self.pick(*NAMES)
        return self.pick(
            x, f"({x} + {y}) % 7", "len(mine)", "len(s.xs)", f"({x} := {y} + 1)",
            f"sum({x} for {x} in range({y} % 3))", f"(lambda: {x})()", f"({x} or ({y} := 2))",
        )  # fmt: skip

    def test(self):
        return f"{self.number()} % {self.pick(2, 3)} == {self.pick(0, 1)}"

    def wait(self):
        self.waits += 1
        name, target = f'"w{self.waits}"', self.pick(*NAMES)
        if not self.callees or self.random.random() < 0.65:
            return [f"m = await ask({name}, seat, Num)", f"{target} = m.n"]
        callee = self.pick(*self.callees)
        fork = f"({name}, range({self.pick(1, 2, 3)}), lambda other: {callee}(s, other))"
        return self.pick(
            [f"{target} = await {callee}(s, seat)"],
            [f"if not await {callee}(s, seat):", "    log('falsy')"],
            [f"every = await run_all{fork}", "log(every)"],
            [f"_, {target} = await run_any{fork}"],
        )

    def block(self, depth, in_loop, may_wait):
        count = self.random.randint(1, 3)
        return [line for _ in range(count) for line in self.statement(depth, in_loop, may_wait)]

    def statement(self, depth, in_loop, may_wait):
        def inner(header, loop=in_loop, wait=may_wait, first=()):
            return [header, *indented([*first, *self.block(depth - 1, loop, wait)])]

        def perhaps(lines):
            return lines if self.random.random() < 0.5 else []

        roll, name = self.random.random(), self.pick(*NAMES)
        if depth == 0 or roll < 0.45:
            return self.wait() if may_wait and self.random.random() < 0.5 else self.simple(in_loop)
        if roll < 0.55:
            return [*inner(f"if {self.test()}:"), *perhaps(inner("else:"))]
        if roll < 0.7:
            source = self.pick("range(3)", "mine", "s.xs", "reversed(s.xs)", "(1, 2)")
            header = self.pick(f"{name} in {source}", f"b, {name} in enumerate({source})")
            return [*inner(f"for {header}:", loop=True), *perhaps(inner("else:"))]
        if roll < 0.78:
            count = f"n{depth}"
            loop = inner(f"while {count} < 3:", loop=True, first=[f"{count} += 1"])
            return [f"{count} = 0", *loop, *perhaps(inner("else:"))]
        if roll < 0.84:
            cases = [*inner("case 0:"), *inner(f"case {name} if {self.test()}:")]
            return [f"match {self.number()} % 3:", *indented(cases + perhaps(inner("case _:")))]
        handler = inner(f"except (ValueError, NameError){self.pick('', ' as e')}:", wait=False)
        cleanup = ["finally:", f"    log('finally', {self.pick('a', 'b')})"]
        tail = self.pick(handler, cleanup, handler + inner("else:") + perhaps(cleanup))
        return [*inner("try:"), *tail]

    def simple(self, in_loop):
        jumps = ["return RESULT", "raise ValueError(a)", "del c"] + [
            "break",
            "continue",
        ] * 2 * in_loop
        return self.pick(
            [f"{self.pick(*NAMES)} = {self.number()}"],
            [f"{self.pick(*NAMES)} += 1"],
            [f"log({self.number()}, mine)"],
            ["if len(mine) < 6 and len(LOG) < 60:", f"    mine.append(log({self.number()}))"],
            ["del s.xs[:1]"],
            [f"if {self.test()}:", f"    {self.pick(*jumps)}"],
        )


def indented(lines):
    return ["    " + line for line in lines]
