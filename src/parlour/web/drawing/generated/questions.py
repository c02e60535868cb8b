"""What a generated board asks of its seat: each open wait, with its buttons and forms."""

import zlib
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

from parlour.engine import Game, Text, as_json, handlers_of, look_up, say, tag_of
from parlour.offers import Json, MoveForm, offers_of
from parlour.web.drawing.controls import question_in
from parlour.web.drawing.generated.card_texts import CardText, CardTexts
from parlour.wording import BARE_ANSWERS, Wording, translated, words


class Button(Struct):
    """A `Button` makes one whole move."""

    id: str
    move: Json
    text: str
    unseen: str = ""
    """What a screen reader says first, where the eye has a caption."""
    card: CardText | None = None


class Group(Struct):
    """A `Group` has the controls for one type of move."""

    offer: MoveForm
    caption: str
    buttons: list[Button]
    form_ids: list[str]
    """One for each open move. It changes with the choice, so that old ticks go with their form."""
    cards: CardTexts


class Question(Struct):
    """A `Question` is one open wait, or the any-time moves, with its controls."""

    heading: str
    """Empty for the moves that may be made at any time."""
    groups: list[Group]
    data: Any = None
    deadline: datetime | None = None
    doubtful: list[MoveForm] = []
    """Types that the wait lists none of, though it lists others. Only `check` could allow one."""


def questions_for(game: Game[Any], match: Mapping[str, Any], wording: Wording) -> list[Question]:
    seat = match["seat"]
    if seat is None or match["status"] != "playing":
        return []
    requests = [request for request in match["waiting"] if "name" in request]
    has_bot = any(each["seat"] == seat and each["bot"] for each in match["players"])
    anytime = [] if has_bot else [kind for x in handlers_of(game, seat) for kind in x.moves]
    tags = {tag for request in requests for tag in request["moves"]}
    kinds = [*(kind for kind in game.moves if tag_of(kind) in tags), *anytime]
    left = offers_of(kinds, match["legal"], match.get("choices", []))

    cards = CardTexts([match["view"], *(request.get("data") for request in requests)], wording)
    questions = []
    for request in requests:
        # As in the engine, the first wait that takes a type of move gets it.
        offers = [offer for offer in left if offer.tag in request["moves"]]
        left = [offer for offer in left if offer.tag not in request["moves"]]
        questions.append(_question(request, offers, wording, cards))
    by_list = {tag_of(kind) for x in handlers_of(game, seat) if x.has_options for kind in x.moves}
    left = [each for each in left if each.is_listed or each.fields or each.tag not in by_list]
    left.sort(key=lambda each: [*map(tag_of, anytime), each.tag].index(each.tag))
    if left:
        questions.append(Question("", [_group(each, wording, cards, "", False) for each in left]))
    return questions


def _question(
    request: Json, offers: list[MoveForm], wording: Wording, cards: CardTexts
) -> Question:
    heading = request.get("prompt") or wording.term(request["name"]) or words(request["name"])
    shown = [offer for offer in offers if offer.is_listed] or offers
    groups = [_group(offer, wording, cards, heading, len(shown) == 1) for offer in shown]
    # A move with no fields, such as a pass, is left out of a list because it is not allowed.
    doubtful = [offer for offer in offers if offer not in shown and offer.fields]
    return Question(heading, groups, request.get("data"), request["deadline"], doubtful)


def _group(
    offer: MoveForm, wording: Wording, cards: CardTexts, heading: str, is_alone: bool
) -> Group:
    title, fields = translated(words(offer.tag)), offer.fields
    group = Group(
        offer, "", [], [_id_of([heading, question_in(each)]) for each in offer.open], cards
    )
    is_yes_or_no = len(fields) == 1 and fields[0].kind == "flag" and not fields[0].many
    if is_yes_or_no:
        if fields[0].name not in BARE_ANSWERS:
            group.caption = say(Text("{question}?", question=translated(fields[0].label)))
        elif not is_alone:
            group.caption = say(Text("{question}?", question=title))
    elif len(offer.whole) > 1:
        group.caption = title
    for move in offer.whole:
        details = {name: value for name, value in move.items() if name != "type"}
        if is_yes_or_no:
            answer = move.get(fields[0].name, fields[0].default)
            text, unseen = look_up("None" if answer is None else "Yes" if answer else "No"), ""
        elif group.caption and (text := wording.details(details)):
            unseen = f"{title}: "
        else:
            text, unseen = wording.move(move), ""
        group.buttons.append(Button(_id_of(move), move, text, unseen, cards.in_move(details)))
    return group


def _id_of(thing: object) -> str:
    return f"move-{zlib.crc32(as_json(thing)):x}"
