"""What the ready-made pieces draw, with no server."""

import html
import json
import re
from enum import Enum, auto
from itertools import count

import pytest
from jinja2 import UndefinedError

from parlour.engine.play.serving import turn_as_sent
from parlour.playing_cards import CardReader
from parlour.web.drawing.boards import Boards
from parlour.web.drawing.pieces.players import ranked, round_the_table
from parlour.web.drawing.pieces.values import PieceError
from parlour.web.drawing.templating import TEMPLATES
from tests.serving import parlour
from tests.web import card_room
from tests.web.pieces_manual import IMPORT, PAGE, SNIPPETS, card_room_in, five_in_a_row

NAMES = ["Ada", "<b>Bo</b>", "Cy", "Dee", "Eve", "Finn"]


@pytest.fixture
def board(tmp_path):
    """Makes the card room with this board. Seat 0 is to move."""
    boards, numbers = Boards(), count()

    def make(text):
        path = tmp_path / f"board{next(numbers)}.html"
        path.write_text(IMPORT + text, "utf-8")
        game = card_room.with_board("room", path)
        match, _ = game.start()

        def draw(seat=0, **view):
            picture = {
                "seat": seat,
                "seq": 1,
                "status": "playing",
                "now": match.now,
                "view": match.view(seat) | view,
                "result": None,
                "players": [{"seat": n, "name": name} for n, name in enumerate(NAMES)],
                **turn_as_sent(match, seat),
            }
            for wait in picture["waiting"]:
                wait["deadline"] = match.now
            return str(boards.render(game, picture))

        return draw

    return make


def buttons(drawn):
    """Each button's move, and whether it is enabled."""
    return [
        (json.loads(html.unescape(re.search(r' value="(.*?)"', tag)[1])), "disabled" not in tag)
        for tag in re.findall(r'<button[^>]* name="_move"[^>]*>', drawn)
    ]


@pytest.mark.parametrize("text", SNIPPETS, ids=range(len(SNIPPETS)))
@pytest.mark.slow
def test_each_example_in_the_manual_is_drawn_for_everyone(board, text):
    draw = board(text)
    assert "parlour-piece" in draw(0)
    assert "<b>Bo" not in draw(1) + draw(0)
    assert "<button" not in draw(None)


def test_a_piece_that_cannot_be_played_says_so_on_the_seats_own_turn(board):
    draw = board('{{ pieces.hand(["2C"], move={"type": "hold", "die": 5}) }}')
    assert 'data-why="You cannot choose that now."' in draw(0)
    assert "data-why" not in draw(1)


def test_bare_text_from_a_block_is_drawn_as_a_grids_own_is(board):
    own = board("{{ pieces.grid([['<', '', 0]]) }}")()
    block = board("{% call(x) pieces.grid([['<', '', 0]]) %} {{ x }} {% endcall %}")()
    assert own.split() == block.split() and own.count("parlour-text") == 2


def test_a_picker_is_headed_by_the_waits_prompt_unless_it_is_given_one(board):
    assert "<legend>Your move " in board('{{ pieces.picker("discard") }}')()
    assert "<legend>Swap " in board('{{ pieces.picker("discard", heading="Swap") }}')()


@pytest.mark.slow
def test_the_manuals_game_passes_the_check(tmp_path):
    done = parlour("check", five_in_a_row(tmp_path / "five") / "rules.py", "--matches", 1)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_the_check_reports_a_piece_that_cannot_be_drawn(tmp_path):
    folder = card_room_in(tmp_path / "room", "\n\n{{ pieces.card(7) }}")
    done = parlour("check", folder / "rules.py", "--matches", 1)
    assert done.returncode == 1
    assert "7 is not a playing card" in done.stdout
    assert re.search(r"board\.html\D+3\b", done.stdout), done.stdout


def test_the_manual_lists_each_macro_as_it_is_defined():
    source = (TEMPLATES / "board/pieces.html").read_text("utf-8")
    defined = re.findall(r"^{% macro ([a-z].*?) -%}", source.replace(", caller=none", ""), re.M)
    assert re.findall(r"^\| `(\w+\(.*?\))` \|", PAGE, re.M) == defined


@pytest.mark.parametrize(
    ("card", "name"),
    [
        ("AS", "Ace of spades"),
        ("Td", "Ten of diamonds"),
        ("10♥\ufe0f", "Ten of hearts"),
        ("♣J", "Jack of clubs"),
        ("queen of clubs", "Queen of clubs"),
        ("joker", "Joker"),
        (("A", "♠"), "Ace of spades"),
        (("hearts", 10), "Ten of hearts"),
        ({"rank": 12, "suit": "diamonds"}, "Queen of diamonds"),
        ({"value": 14, "suit": "S"}, "Ace of spades"),
    ],
)
def test_a_card_is_read_from_any_usual_form(card, name):
    assert CardReader().read(card).name == name


def test_enums_of_ranks_and_suits_are_read_by_name():
    names = ["TWO", "THREE", "FOUR", "FIVE", "SIX", "JACK", "QUEEN", "KING", "ACE"]
    rank = Enum("Rank", {name: auto() for name in names})
    suit = Enum("Suit", ["CLUBS", "HEARTS", "SPADES", "DIAMONDS"])
    card = {"rank": rank.TWO.value, "suit": suit.HEARTS.value}
    assert CardReader([rank, suit]).read(card).name == "Two of hearts"


@pytest.mark.parametrize(
    "text",
    [
        "{{ pieces.card(view.hand[0], face_down=true, id=true) }}",
        "{{ pieces.card(view.hand[0], true, id=view.hand[0], title=view.hand[0]) }}",
        "{{ pieces.hand(view.hand, face_down=true, ids=true, selected=['AS']) }}",
        "{{ pieces.hand(view.hand, face_down=true, move={'type': 'hold', 'die': pieces.INDEX}) }}",
        "{% call(x) pieces.hand(view.hand, face_down=true) %}{{ x }}{% endcall %}",
    ],
)
@pytest.mark.slow
def test_cards_that_lie_face_down_are_drawn_alike(board, text):
    draw = board(text)
    assert draw(hand=["AS", "KH"]) == draw(hand=["2C", "joker"])
    assert 'aria-label="Face down"' in draw()


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("card('AS', facedown=true)", "takes no argument 'facedown'"),
        ("card('AS', true, move={'type': 'play', 'card': 'AS'})", "would give it away"),
        ("hand(['AS'], face_down=true, move={'type': 'play', 'card': pieces.ITEM})", "give it"),
        ("card('1X')", "not a playing card"),
        ("card((3, 2))", "not a playing card"),
        ("card(view.crad)", "crad"),
        ("hand('AS')", "must be a list"),
        ("hand(-1)", "from 0 up"),
        ("hand(['AS'], move={'type': 'plya'})", "has no move 'plya'"),
        ("hand(['AS'], move={'type': 'play', 'card': pieces.ROW})", "has no ROW"),
        ("token('mauve')", "not a colour"),
        ("die(1, size='huge')", "size is one of"),
        ("grid([1, 2, 3, 4])", "number of `columns`"),
        ("hex_grid([[1], [1, 2, 3]])", "do not fit together"),
        ("scores(['many'])", "must be a number"),
    ],
)
@pytest.mark.slow
def test_a_mistake_is_named(board, call, said):
    with pytest.raises((PieceError, UndefinedError), match=said):
        board("{{ pieces." + call + " }}")()


def test_each_member_fills_in_its_own_move_for_the_seat_that_looks(board):
    draw = board("{{ pieces.dice([4, 4], move={'type': 'hold', 'die': pieces.INDEX}) }}")
    holds = [{"type": "hold", "die": 0}, {"type": "hold", "die": 1}]
    for seat, enabled in [(0, [True, False]), (1, [False, False]), (None, []), (0, [True, False])]:
        assert buttons(draw(seat)) == [*zip(holds, enabled, strict=False)]


def test_a_macro_that_wraps_a_piece_is_drawn_anew_for_each_seat(board, tmp_path):
    wrapper = "{% macro stock() %}{{ pieces.deck(9, move={'type': 'draw'}) }}{% endmacro %}"
    (tmp_path / "parts.html").write_text(IMPORT + wrapper)
    draw = board('{% from "parts.html" import stock %}{{ stock() }}')
    enabled = [[on for _, on in buttons(draw(seat))] for seat in (0, 1, None, 0)]
    assert enabled == [[True], [False], [], [True]]


def test_a_number_within_a_long_range_is_enabled(board):
    draw = board("{{ pieces.chips(1, move={'type': 'raise', 'to': view.to}) }}")
    assert [buttons(draw(to=to))[0][1] for to in (370, 375, 950)] == [True, False, False]


def test_two_packs_share_no_id(board):
    drawn = board("{{ pieces.hand(['AS', 'AS', none], ids=true) }}")()
    assert re.findall(r' id="(card.*?)"', drawn) == ["card-AS", "card-AS-2"]


def test_text_stays_text(board):
    text = """{{ pieces.custom_card(view.x, view.x, view.x, title=view.x) }}
        {{ pieces.token(0, view.x) }}{{ pieces.die(view.x) }}{{ pieces.grid([[view.x]], view.x) }}
        {{ pieces.table(view.x) }}{{ pieces.scores({view.x: 1}, view.x, id=view.x) }}"""
    assert "<img" not in board(text)(x='"><img src=x>')


@pytest.mark.parametrize("seats", range(1, 13))
def test_players_sit_clockwise_from_the_visitor(seats):
    sides = round_the_table(range(seats), seats // 2)
    order = [n for side in ("near", "left", "far", "right") for n in sides[side]]
    assert order == [(seats // 2 + step) % seats for step in range(seats)]
    assert len(sides["left"]) == len(sides["right"])


def test_those_who_are_level_share_a_place():
    def places(lowest_wins):
        return [(x.place, x.who) for x in ranked([5, 9, 5, 1], {}, lowest_wins, {})]

    assert places(lowest_wins=False) == [(1, 1), (2, 0), (2, 2), (4, 3)]
    assert places(lowest_wins=True) == [(1, 3), (2, 0), (2, 2), (4, 1)]


def test_only_a_board_that_imports_the_pieces_links_them(tmp_path):
    def links(text):
        (tmp_path / "board.html").write_text(text)
        return Boards().assets(card_room.with_board("room", tmp_path / "board.html"), "")["pieces"]

    (tmp_path / "parts.html").write_text(IMPORT)
    assert links('<p class="card">') == ""
    assert "cards.css" in links('{% include "parts.html" %}')


def test_every_style_rule_is_about_a_name_of_our_own():
    for sheet in (TEMPLATES.parent / "static/pieces").glob("*.css"):
        css = re.sub(r"/\*.*?\*/|@keyframes parlour-.*?\n", "", sheet.read_text(), flags=re.S)
        for selectors in re.findall(r"([^{}]+){[^{}]*}", css):
            for selector in re.split(r",(?![^(]*\))", selectors):
                assert "parlour-" in selector or selector.strip() == ":root", selector


def test_scores_are_added_up_by_team_and_the_own_team_is_marked(board):
    teams = '{"Hawks": [0, 2], "Red": [1, 3]}'
    call = 'pieces.scores([1, 5, 2, 0], columns={"Bid": [2, 1, 2, none]}, by_team=true, teams=%s)'
    drawn = board("{{ " + call % teams + " }}")()
    rows = re.findall(r"<tr class.*?</tr>", drawn, re.S)
    assert [" ".join(re.sub("<.*?>", " ", row).split()) for row in rows] == [
        "1 Red &lt;b&gt;Bo&lt;/b&gt;, Dee 1 5",
        "2 Hawks , your team Ada, Cy 4 3",
    ]
    assert re.findall(r'colour="(\w+)"', drawn) == ["red", "blue"]
    assert ["data-parlour-own" in row for row in rows] == [False, True]
