"""A template that is drawn in parts draws what plain Jinja would."""

import random
from datetime import UTC, datetime

import jinja2
import pytest
from markupsafe import Markup

from parlour.engine.tools import Position
from parlour.games import splendor
from parlour.kit.testing.pictures import draw_board
from parlour.web.drawing import memory, templating
from parlour.web.drawing.boards import Boards
from parlour.web.drawing.templating import environment
from tests.web import hidden_hands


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
        "{{ show(*[text]) }}{{ show(**{'value': safe}) }}{{ view.get(*['x', 1]) }}",
        "{% for n in (1, 2) %}{% set twice = n * 2 %}{{ peek('twice') }}{% endfor %}",
        "{% for n in ([1, [2]],) recursive %}{{ loop(n) if n is iterable else n }}{% endfor %}",
        "{% block main %}{{ show(text) }}{% endblock %}{{ self.main() }}",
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
    given["peek"] = jinja2.pass_context(lambda context, name: context[name])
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
        '{% from "knowing" import splatting %}{{ splatting() }}',
        '{% from "knowing" import including with context %}{{ including() }}',
        "{% set held = hand %}{% macro own() %}{{ held }}{% endmacro %}{{ own() }}",
        "{% macro own(value=hand) %}{{ value }}{% endmacro %}{{ own() }}",
        "{% macro own() %}{% if not true %}{% set hand = 1 %}{% endif %}{{ hand }}{% endmacro %}"
        "{{ own() }}",
        "{% macro ace() %}ace{% endmacro %}{% macro two() %}two{% endmacro %}"
        "{% set it = ace if hand == 'ace' else two %}{% macro own() %}{{ it() }}{% endmacro %}"
        "{{ own() }}",
        "{% macro it() %}ace{% endmacro %}{% macro own() %}{{ it() }}{% endmacro %}"
        "{% if hand == 'two' %}{% macro it() %}two{% endmacro %}{% endif %}{{ own() }}",
        '{% import "state" as state %}{% macro own() %}{{ state.seen[-1] }}{% endmacro %}'
        "{% set _ = state.seen.append(hand) %}{{ own() }}",
        '{% from "state" import seen %}{% macro own() %}{{ seen.copy()[-1] }}{% endmacro %}'
        "{% set _ = seen.append(hand) %}{{ own() }}",
        '{% from "state" import known %}{% macro own() %}{{ known.get("hand") }}{% endmacro %}'
        "{% set _ = known.update(hand=hand) %}{{ own() }}",
        '{% from "state" import last, seen %}{% set _ = seen.append(hand) %}{{ last() }}',
        '{% from "outer" import at_one_remove %}{{ at_one_remove() }}',
    ],
)
def test_one_seats_secret_is_never_drawn_for_another(page):
    made = templates(
        page=page,
        parts="{% macro from_context() %}{{ hand }}{% endmacro %}"
        "{% macro wrap() %}{{ caller() }}{% endmacro %}"
        "{% macro call_it(it) %}{{ it() }}{% endmacro %}",
        knowing="{% macro from_a_global() %}{{ hand_now() }}{% endmacro %}"
        "{% macro splatting() %}{{ from_a_global(*[]) }}{% endmacro %}"
        '{% macro including() %}{% include "hand" %}{% endmacro %}',
        hand="{{ hand }}",
        state="{% set seen, known = [], {} %}{% macro last() %}{{ seen[-1] }}{% endmacro %}",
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
        "{% macro next() %}{{ [range(10**15)]|map('random')|first }}{% endmacro %}",
    ],
)
def test_a_macro_with_state_or_chance_is_drawn_each_time(parts):
    made = templates(page='{% from "parts" import next %}{{ next() }} {{ next() }}', parts=parts)
    first, second = made.get_template("page").render().split()
    assert first != second


@pytest.mark.parametrize("change", ["pile.pop()", "pile.__delitem__(0)", "[pile.pop][0]()"])
def test_a_macro_that_changes_its_argument_does_so_each_time(change):
    made = templates(
        page='{% from "parts" import take %}{{ take(pile) }}{{ pile|length }}',
        parts="{% macro take(pile) %}{% set _ = " + change + " %}{% endmacro %}",
    )
    assert [made.get_template("page").render(pile=[1, 2]) for _ in range(2)] == ["1", "1"]


def test_a_part_is_drawn_again_when_a_file_that_it_calls_is_edited():
    page = '{% from "parts" import word %}{% macro own() %}{{ word() }}{% endmacro %}{{ own() }}'
    made = templates(page=page)
    for word in ("old", "new"):
        made.loader.mapping["parts"] = "{% macro word() %}" + word + "{% endmacro %}"
        assert made.get_template("page").render() == word


def test_the_memory_keeps_what_is_used_and_no_more_than_its_size():
    kept = memory.Memory()
    kept.keep(b"used", "often")
    for n in range(100):
        kept.keep(b"%d" % n, "x" * 2**19)
        assert kept[b"used"] == "often"
    assert 0 < sum(kept[b"%d" % n] is not None for n in reversed(range(100))) <= 12


@pytest.mark.parametrize("game", [splendor.game, hidden_hands.game, hidden_hands.generated])
@pytest.mark.slow
def test_a_board_draws_what_it_would_in_plain_jinja_all_through_a_match(game, monkeypatch):
    now, chance = datetime.now(UTC), random.Random(1)
    positions = [Position(*game.start(3, None, None, 1, now), now)]
    while len(positions) < 30 and (match := positions[-1].match).result is None:
        seat, move = chance.choice([(n, each) for n in range(3) for each in match.legal(n)])
        positions.append(Position(*match.apply(seat, move, now), now))

    def drawings():
        render = Boards().render
        seen = [(each, seat) for each in positions for seat in (0, 1, None)]
        return [draw_board(render, each, seat, each.events.seen_by(seat)) for each, seat in seen]

    ours = drawings()
    monkeypatch.setattr(templating, "rewritten", lambda tree, _: tree)
    assert ours == drawings()
