"""What cannot be a flow is refused with its file, its line and the way to write it."""

import textwrap
import traceback

import pytest

import parlour
from parlour import FlowError
from tests.flows.oracle import LOWERED, NOW, PRELUDE, load_program

ASK = 'await ask("a", 0, Num)'


@pytest.fixture
def program(tmp_path):
    """Loads `main` with this body. The line to blame ends in `#!`."""

    def load(body, header="@flow\nasync def main(s):\n"):
        path = tmp_path / "rules.py"
        text = PRELUDE + header + textwrap.indent(textwrap.dedent(body), "    ")
        text += "\n@flow\nasync def later(s):\n    pass\n"
        path.write_text(text)
        blamed = [n for n, line in enumerate(text.splitlines(), 1) if line.endswith("#!")]
        load.place = f"{path}:{blamed[0]}:" if blamed else None
        scope = load_program(path, LOWERED)
        return parlour.Game(
            "g",
            seats=1,
            setup=lambda _: scope["S"](),
            play=scope["main"],
            view=lambda *_: None,
            types=[scope["S"]],
        )

    return load


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        (f"log(sum({ASK} for _ in s.xs))  #!", "in [brackets]"),
        (f"f = lambda n={ASK}: n  #!", "in a definition"),
        (f"log(f'{{s!r:{{{ASK}}}}}')  #!", "a line of its own"),
        (f"with s, {ASK}:  #!\n    pass", "inside `with`"),
        (f"xs = [{ASK} for x in {{1, 2}}]  #!", "sorted(...)"),
        ("await s.anything  #!", "await a call"),
        (f"with s:\n    {ASK}  #!", "inside `with`"),
        (f"try:\n    pass\nexcept KeyError:\n    {ASK}  #!", "inside `except`"),
        (f"try:\n    pass\nfinally:\n    {ASK}  #!", "inside `finally`"),
        ('await ask(f"a{s}", 0, Num)  #!', "cannot be computed"),
        (f"{ASK}\n{ASK}  #!", "used twice"),
        (f"g = (x for x in s.xs)\n{ASK}  #!\nnext(g)", "used across this wait"),
        (f"class f: pass\n{ASK}  #!\nf()", "used across this wait"),
        ("later(s)  #!", "Write `await later(...)`"),
        ('m = ask("a", 0, Num)  #!', "Write `await ask(...)`"),
        ("global LOG  #!", "in the state"),
        ("log(locals())  #!", "name each local"),
        ("await log(1)  #!", "not a flow"),
        ('await ask("a", *s.xs)  #!', "without * or **"),
        (f"for x in {{1, 2}}:  #!\n    {ASK}", "sorted(...)"),
        (f"for x in map(str, s.xs):  #!\n    {ASK}", "list(...)"),
        ("async for x in s:  #!\n    pass", "plain `for`"),
    ],
)
def test_it_is_refused_at_import(program, body, advice):
    with pytest.raises(FlowError) as refusal:
        program(body)
    assert str(refusal.value).startswith(program.place)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("while True:  #!\n    pass", "without waiting"),
        ("for _ in itertools.count():  #!\n    pass", "without waiting"),
        ("while True:\n    await later(s)  #!", "without waiting"),
        ("await main(s)  #!", "deep"),
        (f"for x in set(s.xs):  #!\n    {ASK}", "sorted(...)"),
        (f"it = iter(s.xs)\n{ASK}  #!\nlog(it)", "into a list"),
        (f"fs = [bytearray()]\n{ASK}  #!\nlog(fs)", "Game(codecs={bytearray: (dump, load)})"),
        (f"log(map(str, s.xs), {ASK})  #!", "the local `map(str, s.xs)` holds map"),
    ],
)
def test_it_is_refused_when_it_runs(program, body, advice):
    game = program(body)
    with pytest.raises(FlowError) as refusal:
        game.start()
    assert str(refusal.value).startswith(program.place)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("header", "body", "advice"),
    [
        ("@flow\ndef main(s):\n", "pass", "async def"),
        ("@flow\nasync def main(s):\n", "yield", "yield"),
    ],
)
def test_only_a_coroutine_is_a_flow(program, header, body, advice):
    with pytest.raises(FlowError, match=advice):
        program(body, header)


def test_all_that_a_file_has_wrong_is_refused_at_once(program):
    with pytest.raises(FlowError) as refusal:
        program(
            f"""
            global LOG
            later(s)
            with s:
                {ASK}
            await ask("b", 0, Num)
            await ask("b", 0, Num)
            """,
            "@flow\nasync def first(s):\n    yield\n@flow\nasync def main(s):\n",
        )
    advice = ["`yield`", "`global`", "await later", "inside `with`", "used twice"]
    lines = str(refusal.value).splitlines()
    assert len(lines) == len(advice)
    assert all(each in line for each, line in zip(advice, lines, strict=True))


def test_all_that_cannot_be_saved_is_refused_at_once(program):
    game = program(
        f"""
        s.xs, s.anything = ["one"], SimpleNamespace(a=bytearray(), b=[iter([]), iter([])])
        kept = 1j
        {ASK}
        log(kept)
        """
    )
    with pytest.raises(FlowError) as refusal:
        game.start()
    places = [
        "state.xs[...] is",
        "state.anything.a holds",
        "state.anything.b[...] holds",
        "local kept",
    ]
    lines = str(refusal.value).splitlines()
    assert len(lines) == len(places)
    assert all(each in line for each, line in zip(places, lines, strict=True))


def test_a_flow_needs_its_source():
    with pytest.raises(FlowError, match="no source"):
        exec("@flow\nasync def main(s):\n    pass", {"flow": parlour.flow})


def test_a_traceback_shows_the_authors_lines(program):
    match, _ = program(f"for _ in range(2):\n    m = {ASK}\n    log(1 // m.n)  #!").start()
    with pytest.raises(ZeroDivisionError) as failure:
        match.apply(0, {"type": "num", "n": 0}, NOW)
    last = traceback.extract_tb(failure.tb)[-1]
    assert (f"{last.filename}:{last.lineno}:", last.name) == (program.place, "main")
    assert last.line.startswith("log(1 // m.n)")


def test_only_locals_that_may_be_read_are_saved(program):
    game = program(
        """
        dead, read, judged, rewritten = object(), 1, 2, object()
        while True:
            helper = lambda: dead if False else 0
            dead = found = None
            if (found := helper()) is not None:
                log(found, [rewritten for rewritten in s.xs])
            await ask("a", 0, Num, check=lambda m: m.n > judged)
            dead = rewritten = read
        """
    )
    assert game.play.sites["a"].live == ("judged", "read", "s")
