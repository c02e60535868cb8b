"""Every sentence of a notice or a mail."""

from datetime import timedelta

from parlour.engine import Reader, Text
from parlour.hall.notices.letters import Letter
from parlour.web.site.shared import Site

STOP = Text("Stop these notices")


def reader_of(site: Site, language: str = "") -> Reader:
    """Gives the reader of a subscriber's language, or else of the site's."""
    return site.languages.reader(language, None)


def to_a_player(reader: Reader, letter: Letter) -> str:
    game = reader.within(letter.game).look_up(letter.title)
    match letter.kind:
        case "turn":
            text = Text("It is your turn in {game}.", game=game)
        case "hurry":
            left = _roughly(letter.seconds_left or 0)
            text = Text("You have {time} left to move in {game}.", time=left, game=game)
        case "started":
            text = Text("Your match of {game} has begun.", game=game)
        case "ended":
            text = Text("Your match of {game} has ended.", game=game)
    return reader.sentence(text)


def _roughly(seconds: float) -> timedelta:
    """Rounds down, so that nobody is promised time that they do not have."""
    unit = next((each for each in (86_400, 3600, 60) if seconds >= 2 * each), 1)
    return timedelta(seconds=seconds // unit * unit)


def to_a_channel(reader: Reader, letter: Letter, name: str) -> str:
    game = reader.within(letter.game).look_up(letter.title)
    match letter.kind:
        case "started":
            text = Text("A match of {game} has begun.", game=game)
        case "ended":
            text = Text("A match of {game} has ended.", game=game)
        case _:
            text = Text("It is {name}'s turn in {game}.", name=name, game=game)
    return reader.sentence(text)


def why_you_got_this(site_name: str) -> Text:
    return Text("You asked {site} for these emails. This link stops them:", site=site_name)


def confirmation(site_name: str, link: str, lasts: timedelta) -> list[str]:
    """Gives a subject and paragraphs. A stranger may get them, so they have no player's words."""
    return [
        Text("Confirm your email address for {site}", site=site_name),
        Text("To get emails from {site} at this address, open this link:", site=site_name),
        link,
        Text("It works for {time}. If you did not ask for it, ignore this email.", time=lasts),
    ]


def reset(site_name: str, login: str, link: str, lasts: timedelta) -> list[str]:
    """Gives a subject and paragraphs."""
    return [
        Text("Choose a new password for {site}", site=site_name),
        Text("To choose a new password for the login {login}, open this link:", login=login),
        link,
        Text("It works for {time}. If you did not ask for it, ignore this email.", time=lasts),
    ]
