"""The Python reference is made from the docstrings, and their examples are true."""

import doctest
import inspect
import sys
from importlib import import_module
from types import ModuleType

import pytest

import parlour
from docs.reference import generate

EXAMPLES = {
    name: each.docstring.value
    for name, each in generate.public_names().items()
    if each.docstring and ">>>" in each.docstring.value and generate.public_name_of(each) == name
}


@pytest.mark.parametrize("module", generate.MODULES)
def test_the_page_is_current(module):
    is_current = generate.page_of(module).read_text("utf-8") == generate.page(module)
    assert is_current, "A public name or its docstring has changed. Run `make reference`."


def test_every_public_name_has_a_docstring():
    assert generate.undocumented() == [], (
        "Write a docstring, or list the member under INTERNAL in docs/reference/generate.py."
        " Then run `make reference`."
    )


def test_arguments_are_described_in_the_order_of_the_signature():
    described = {}
    for name, each in generate.public_names().items():
        sections = each.docstring.parse("google", warnings=False) if each.docstring else []
        if names := [arg.name for s in sections if s.kind == "parameters" for arg in s.value]:
            called = each["__init__"] if each.is_class else (each.overloads or [each])[-1]
            taken = [p.name for p in called.parameters if p.name != "self" and p.name != "terms"]
            described[name] = names
            assert names[: len(taken)] == taken, name
    assert described["parlour.Game"] == [*inspect.signature(parlour.Game).parameters]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_example_is_true(name, monkeypatch):
    # It runs as a module of its own, because a save finds the rules' classes by their module.
    public, own = import_module(name.rpartition(".")[0]), ModuleType("example")
    monkeypatch.setitem(sys.modules, own.__name__, own)
    vars(own).update({each: getattr(public, each) for each in public.__all__})
    example = doctest.DocTestParser().get_doctest(EXAMPLES[name], {}, name, None, 0)
    example.globs = vars(own)
    assert doctest.DocTestRunner().run(example).failed == 0
