"""Remembered macros and compiled shortcuts draw what plain Jinja would."""

import jinja2
import pytest
from markupsafe import Markup

from parlour.web.drawing.templating import environment


def templates(**files):
    return environment(jinja2.DictLoader(files))


@pytest.mark.parametrize(
    "source",
    [
        "{{ text }}{{ safe }}{{ 3 }}{{ none }}{{ missing }}{{ 2.5 }}{{ true }}{{ [text] }}",
        'a{{ "<b>" if yes }}b{{ "<i>" if not yes }}c{{ text if not yes else safe if yes else 1 }}',
        "{{ (text if not yes) ~ safe }}{{ (text if yes)|upper }}{{ missing.name if not yes }}",
        "{{ view.inner.name }}{{ view.absent }}{{ view.inner.keys()|list }}{{ text.upper() }}",
        "{{ view.inner.name ~ view.get('x', view.inner).name }}",
        "{% autoescape false %}{{ text }}{{ text if yes }}{{ show(text) }}{% endautoescape %}",
        "{% set held %}{{ text if yes }}{% endset %}{{ held }}{{ held|length }}",
        "{% filter upper %}{{ text if yes else 'no' }}{% endfilter %}",
        "{% for each in (1, true, 1.0, '1', [1], (1,)) %}{{ show(each) }}{% endfor %}",
        "{{ show('<b>') }}{{ show(safe) }}{{ show('<b>') }}{{ show(value=text) }}{{ show() }}",
        "{% call wrap(1) %}{{ text }}{% endcall %}{% call wrap(1) %}{{ safe }}{% endcall %}",
        "{{ rest(1, 2, more=text) }}{{ rest(1) }}",
        "{% for n in (1, 2) if view.inner %}{{ loop.index if n > 1 else loop.cycle('<') }}"
        "{% endfor %}",
    ],
)
def test_a_template_draws_what_it_would_in_plain_jinja(source):
    files = {
        "page": '{% from "parts" import show, wrap, rest %}' + source,
        "parts": "{% macro show(value) %}[{{ value }}]{% endmacro %}"
        "{% macro wrap(n) %}{{ n }}({{ caller() }}){% endmacro %}"
        "{% macro rest(n) %}{{ n }}{{ varargs }}{{ kwargs }}{% endmacro %}",
    }
    given = {"text": "<b> & \"'", "safe": Markup("<b>"), "yes": True}
    given["view"] = {"inner": {"name": "<Ada>"}}
    plain = jinja2.Environment(loader=jinja2.DictLoader(files), autoescape=True)
    ours = templates(**files).get_template("page")
    assert [ours.render(given), ours.render(given)] == [
        plain.get_template("page").render(given)
    ] * 2


def test_a_macro_is_drawn_once_for_the_same_arguments():
    drawn = []
    made = templates(
        page='{% from "parts" import show %}{{ show(card) }}',
        parts="{% macro show(card) %}{{ card.name|noted }}{% endmacro %}",
    )
    made.filters["noted"] = lambda name: drawn.append(name) or name
    names = ["ace", "two", "ace"]
    assert [made.get_template("page").render(card={"name": each}) for each in names] == names
    assert drawn == ["ace", "two"]


@pytest.mark.parametrize(
    "page",
    [
        '{% from "parts" import from_context with context %}{{ from_context() }}',
        '{% import "parts" as parts with context %}{{ parts.from_context() }}',
        "{% macro own() %}{{ hand }}{% endmacro %}{{ own() }}",
        '{% from "parts" import wrap %}{% call wrap() %}{{ hand }}{% endcall %}',
        '{% from "parts" import call_it %}{% macro own() %}{{ hand }}{% endmacro %}'
        "{{ call_it(own) }}",
        '{% from "knowing" import from_a_global %}{{ from_a_global() }}',
        '{% from "outer" import at_one_remove %}{{ at_one_remove() }}',
    ],
)
def test_one_seats_secret_is_never_drawn_for_another(page):
    made = templates(
        page=page,
        parts="{% macro from_context() %}{{ hand }}{% endmacro %}"
        "{% macro wrap() %}{{ caller() }}{% endmacro %}"
        "{% macro call_it(it) %}{{ it() }}{% endmacro %}",
        knowing="{% macro from_a_global() %}{{ hand_now() }}{% endmacro %}",
        outer='{% from "knowing" import from_a_global %}'
        "{% macro at_one_remove() %}{{ from_a_global() }}{% endmacro %}",
    )
    hands = ["ace", "two"]
    made.globals["hand_now"] = lambda: hands[0]
    while hands:
        assert made.get_template("page").render(hand=hands[0]) == hands.pop(0)


@pytest.mark.parametrize(
    "parts",
    [
        "{% set ids = namespace(n=0) %}"
        "{% macro next() %}{% set ids.n = ids.n + 1 %}{{ ids.n }}{% endmacro %}",
        "{% set seen = [] %}{% macro next() %}{{ seen.append(1) }}{{ seen|length }}{% endmacro %}",
        "{% macro next() %}{{ range(10**15)|random }}{% endmacro %}",
    ],
)
def test_a_macro_with_state_or_chance_is_drawn_each_time(parts):
    made = templates(page='{% from "parts" import next %}{{ next() }} {{ next() }}', parts=parts)
    first, second = made.get_template("page").render().split()
    assert first != second
