"""What boards are given, and how their forms are read, with no server."""

import re
from collections import deque
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from fractions import Fraction

import pytest
from markupsafe import Markup

from parlour import Event, Game, Move, Result, Teams, ask, between, flow, subset
from parlour.cli.play_views import ViewDrawer
from parlour.engine.play.pictures import picture_without_a_table
from parlour.engine.play.serving import turn_as_sent
from parlour.hall.errors import Refused
from parlour.web.drawing.boards import Boards
from parlour.web.site.forms import move_in
from parlour.web.site.page_request import Form
from parlour.wording import Wording, duration
from tests.web.small_games import GEMS, Fold, Gems, Name, Notes, Numbers, Raise, Words

NAMES = {0: "Ada", 1: "<b>Bo</b>"}


class Card:
    def __init__(self, name):
        self.name = name


@dataclass
class Spot:
    row: int


class Laid(Event):
    seat: int
    card: Card
    spots: deque[Spot]
    took: timedelta
    odds: Fraction

    def sentence(self, names):
        said = f"{names[self.seat]} lays {self.card.name} on row {self.spots[0].row}"
        return Markup(f"{said} after {self.took.seconds} s, at {self.odds}")


class Judged(Event):
    sentence: str


class Broke(Event):
    def sentence(self, names):
        return names["nobody"]


class Skip(Move):
    pass


@flow
async def play(notes):
    options = [
        Fold(),
        Raise(between(1, 10**9)),
        Words(subset(["a, b", "c"])),
        Numbers(subset([1, 2])),
        Gems("bag", subset(GEMS)),
    ]
    moves = Fold | Raise | Words | Numbers | Gems | Name | Skip
    await ask("go", 0, moves, options=options, prompt="Go on", data={"least": 2})
    return Result([0])


def game_with(view=None, board=None):
    return Game(
        "drawn",
        seats=2,
        setup=lambda deal: Notes(),
        play=play,
        view=lambda notes, seat: view,
        board=board,
        types=[Laid, Judged, Broke],
    )


def drawn(game, log=(), result=None, **how):
    match, _ = game.start()
    picture = {
        "seat": 0,
        "seq": 1,
        "status": "playing",
        "now": match.now,
        "view": match.view(0),
        "result": result,
        "players": [{"seat": seat, "name": name, "bot": None} for seat, name in NAMES.items()],
        **turn_as_sent(match, 0),
    }
    return Boards(**how).render(game, picture, [], log)


@pytest.fixture
def templated(tmp_path):
    def make(text, view=None):
        (tmp_path / "board.html").write_text(text)
        return game_with(view, tmp_path / "board.html")

    return make


@pytest.mark.parametrize(
    ("event", "said"),
    [
        ({"type": "did", "seat": 0, "verb": "gains", "card": "Cellar"}, "Ada gains Cellar"),
        ({"type": "raised", "seat": 0, "to": 40}, "Ada raised to 40"),
        ({"type": "took", "player": 0, "gems": ["red", "blue"]}, "Ada took red, blue"),
        ({"type": "turn_began", "seat": 0, "left": "PT306S"}, "Turn began: Ada, 5:06"),
        ({"type": "scored", "seat": 0, "points": 3, "bonus": 1}, "Ada scored points 3, bonus 1"),
        ({"type": "rolled", "count": 0}, "Rolled: 0"),
        ({"type": "ended", "winners": [0], "early": True}, "Ended: winners Ada, early"),
        ({"type": "timed_out"}, "Timed out"),
        ({"type": "played", "seat": 0, "card": {"suit": "♦", "rank": 12}}, "Ada played Q♦"),
        ({"type": "played", "seat": 0, "suit": "spades", "rank": 14}, "Ada played A♠"),
        (
            {"type": "led", "seat": 0, "card": {"suit": "♦", "rank": 2}, "trick": 3},
            "Ada led 2♦, trick 3",
        ),
        ({"type": "shown", "cards": [(10, "♥"), {"name": "Fool"}]}, "Shown: 10♥, Fool"),
        ({"type": "shown", "card": {"suit": "H", "rank": 1, "pack": 2}}, "Shown: A♥, pack 2"),
        ({"type": "shown", "card": {"suit": "cups", "rank": 12}}, "Shown: suit cups, rank 12"),
        ({"type": "mined", "seat": 0, "haul": ("diamonds", 3)}, "Ada mined diamonds, 3"),
    ],
)
def test_an_event_with_no_sentence_gets_the_general_wording(event, said):
    assert Wording(NAMES).event(event) == said


@pytest.mark.parametrize(
    ("length", "said"),
    [("PT306S", "5:06"), (59.6, "1:00"), (timedelta(hours=25), "1 d 1:00:00"), ("-PT5S", "−0:05")],
)
def test_durations(length, said):
    assert duration(length) == said


def test_an_event_is_read_back_for_its_own_sentence(templated):
    game = templated("{% for event in log %}[{{ sentence(event) }}]{% endfor %}")
    laid = {"card": {"name": "Ace"}, "spots": [{"row": 2}], "took": "PT9S", "odds": 1 / 3}
    log = [
        {"type": "laid", "seat": 1, **laid},
        {"type": "laid", "seat": 0, "as_stored_once": "Ace"},
        {"type": "judged", "sentence": "exile"},
    ]
    assert re.findall(r"\[(.*?)\]", drawn(game, log)) == [
        "&lt;b&gt;Bo&lt;/b&gt; lays Ace on row 2 after 9 s, at 1/3",
        "Ada laid Ace",
        "Judged: exile",
    ]


def test_a_bug_in_a_sentence_is_raised_except_on_a_server(caplog):
    with pytest.raises(KeyError):
        drawn(game_with(), [{"type": "broke"}])
    assert "<li>Broke</li>" in drawn(game_with(), [{"type": "broke"}], forgiving=True)
    assert "Broke.sentence" in caplog.text


def test_a_template_is_given_the_prompt_data_choices_and_scores(templated):
    text = "{{ asked.prompt }} {{ asked.data.least }} {{ choices[0].to.between }}"
    game = templated(text + " {{ view|duration }} {{ result.scores }}", timedelta(seconds=306))
    scored = drawn(game, result=Result([0], scores={0: 21}))
    assert scored.endswith("Go on 2 [1, 1000000000] 5:06 {0: 21}")
    assert drawn(game, result=Result([0])).endswith("{}")


@pytest.mark.parametrize(
    ("kind", "name", "box", "sent", "read"),
    [
        ("words", "words", "checkbox", ["a, b"], ["a, b"]),
        ("words", "words", "checkbox", [], []),
        ("words", "words", "text", ["a, b"], ["a", "b"]),
        ("numbers", "numbers", "checkbox", ["2"], [2]),
        ("gems", "gems", "checkbox", ['{"worth": 1}'], [{"worth": 1}]),
        ("gems", "gems", "checkbox", ["{"], ["{"]),
        ("raise", "to", "range", ["1e+9"], 10**9),
        ("raise", "to", "number", ["1e2"], 100),
    ],
)
def test_an_authors_form_is_read(templated, kind, name, box, sent, read):
    game = templated(
        f'{{% call move_form("{kind}") %}}<input type="{box}" name="{name}">{{% endcall %}}'
    )
    hidden = re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', drawn(game))
    assert move_in(Form([*hidden, *((name, text) for text in sent)]), game)[name] == read


@pytest.mark.parametrize("sent", ["1e999", "1.5", "nan", "lots"])
def test_what_is_no_whole_number_is_refused_in_plain_words(sent):
    with pytest.raises(Refused, match="To must be a whole number"):
        move_in(Form([("type", "raise"), ("to", sent)]), game_with())


def test_moves_that_a_wait_does_not_list_are_put_aside():
    shown, _, aside = drawn(game_with()).partition("<details")
    assert ("Fold" in shown, "Skip" in shown + aside) == (True, False)
    assert ('name="text"' in shown, 'name="text"' in aside) == (False, True)


@pytest.mark.parametrize(
    ("view", "is_by_seat"),
    [
        ({"scores": [3, 4]}, True),
        ({"sheep_by_seat": [3, 4]}, True),
        ({"sheep": {0: 3, 1: 4}}, True),
        ({"players": [{"sheep": 3}, {"sheep": 4}]}, True),
        ({"hand": [3, 4]}, False),
        ({"scores": [3, 4, 5]}, False),
        ({"players": ["x", "y"], "odd": [[], [[1]], {}, None], 3: {"a": {"b": []}}}, False),
        ([[1, None], [None, 2]], False),
        ("<b>only text</b>", False),
    ],
)
@pytest.mark.slow
def test_only_what_is_plainly_per_seat_goes_under_names(view, is_by_seat):
    html = drawn(game_with(view))
    assert ("gen-seat" in html, "<b>" in html) == (is_by_seat, False)


@pytest.mark.parametrize(
    ("record", "is_a_table"),
    [
        ({"name": "Fog", "cost": 2, "kind": "spell"}, True),
        ({"name": "Fog", "text": "Hide your hand for a whole round."}, True),
        ({"name": "Fog", "cost": 2, "text": "Hide your hand for a whole round."}, False),
    ],
)
def test_sentences_are_not_squeezed_into_one_of_many_columns(record, is_a_table):
    assert ("<table" in drawn(game_with({"market": [record, record]}))) == is_a_table


class Rank(Enum):
    TWO, QUEEN, KING = 1, 2, 3


def test_a_card_has_one_name_on_every_board_and_in_the_terminal(tmp_path):
    card = {"rank": Rank.QUEEN, "suit": "hearts"}
    (tmp_path / "board.html").write_text('{{ {"type": "play", "card": view.top}|move_words }}')
    view = {"top": card, "hand": [card, card]}
    how = {"seats": 2, "setup": lambda deal: Notes(), "play": play, "types": [Rank]}
    game = Game("drawn", view=lambda notes, seat: view, **how)
    assert drawn(game).count("<bdi>Q♥</bdi>") == 3
    game = Game("drawn", view=lambda notes, seat: view, board=tmp_path / "board.html", **how)
    assert "Play: Q♥" in drawn(game)
    seen = game.start()[0].view(0)
    assert ViewDrawer(Wording({}, game)).drawn(seen["hand"]) == "Q♥  Q♥"


def test_a_button_has_what_the_seats_own_view_says_of_its_card():
    @flow
    async def shop(notes):
        await ask("buy", 0, Name, options=[*map(Name, ["Mill", "Inn", "Forge", "Vault"])])
        return Result([0])

    def view(notes, seat):
        market = [{"name": "Mill", "cost": 3, "text": "<b>Draw</b> one."}, {"name": "Mill"}]
        market += [{"name": "Inn", "cost": cost, "text": "Rest."} for cost in (1, 2)]
        own = {"Vault": {"cost": 9}} if seat == 1 else {"Forge": {"price": 0}}
        return {"market": market, "own": own}

    page = drawn(Game("shop", seats=2, setup=lambda deal: Notes(), play=shop, view=view))
    assert [Markup(each).striptags() for each in re.findall("<button.*?</button>", page, re.S)] == [
        "Name: MillCosts 3 <b>Draw</b> one.",
        "Name: InnRest.",
        "Name: ForgeCosts 0",
        "Name: Vault",
    ]


def test_the_generated_board_puts_players_in_their_teams():
    teams = Teams("Us", "Them", roles=["Captain"])
    game = Game(
        "sides", seats=5, teams=teams, setup=lambda deal: Notes(), play=play, view=lambda *_: None
    )
    match, _ = game.start()
    page = Boards().render(game, picture_without_a_table(match, None, match.now))
    said = "Team Us Seat 0 Captain Seat 2 Seat 4 Team Them Seat 1 Captain Seat 3"
    assert said in Markup(page.replace(Markup("<"), Markup(" <"))).striptags()
