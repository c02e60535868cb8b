"""A page's frames add up to a fresh load, and hold no other seat's secret."""

import random
import re
from contextlib import ExitStack, suppress

import pytest

from tests.page_socket import PageReader
from tests.serving import Live, Server, eventually

pytestmark = pytest.mark.slow

_OF_ONE_STEP = re.compile(r"(<p hidden[^>]*data-say>).*?</p>", re.DOTALL)
"""What is said of a step as it happens. A fresh load has no step to tell of."""
_SPLENDOR_CARD = r'(?:(?:card|sheet|buy)-|"card":|name="card" value=")(\d+)|"(\d+)":\{"(?:tier|pay)'


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hall")
    flags = ["--unlimited"]
    for name in ("game", "generated"):
        (folder / f"{name}.py").write_text(f"from hidden_hands import {name} as game")
        flags += ["--game", folder / f"{name}.py"]
    with Server(folder, *flags, env={"PYTHONPATH": __file__.rpartition("test_")[0]}) as server:
        yield server


class Page:
    """A seat's page, or with no player a spectator's. It keeps all the text of its frames."""

    def __init__(self, server, match_id, player, flags):
        self._server, self._id, self.player, self._flags = server, match_id, player, flags
        self._open, self.live = ExitStack(), None
        self.message, self.seq, self.sent = {}, None, ""

    def connect(self):
        path = f"/api/matches/{self._id}/live?{self._flags}"
        self.live = Live(self._open.enter_context(self._server.socket(path)))
        token = self.player and self.player.token
        self.live.send(type="hello", html=True, token=token, after=self.seq)
        self._read, self.seq = PageReader(), None

    def close(self):
        self._open.close()
        self.live = None

    def receive(self, timeout=20):
        data = self.live.socket.recv(timeout)
        message = self._read(data)
        self.sent += data if isinstance(data, str) else self._read.added
        assert message["type"] != "error", message
        self.message |= message
        self.seq = message.get("seq", self.seq)

    def reach(self, seq):
        while self.seq != seq:
            self.receive()

    def equals_a_fresh_load(self):
        with suppress(TimeoutError):  # Word of who has come back may be on its way.
            while True:
                self.receive(0)
        headers = self.player.headers if self.player else {}
        fresh = self._server.http.get(f"/matches/{self._id}", headers=headers).text
        followed = f"data-hears-chat>{self.message['html']}</div>"
        return _OF_ONE_STEP.sub(r"\1", followed) in _OF_ONE_STEP.sub(r"\1", fresh)


def splendor_cards(text):
    return {int(one or other) for one, other in re.findall(_SPLENDOR_CARD, text)}


def blind_reserves(own, public):
    seat = own["seat"]
    held = {each["card"] for each in own["view"]["players"][seat]["reserved"]}
    return held - {each["card"] for each in public["view"]["players"][seat]["reserved"]}


def named_cards(text):
    return set(re.findall(r"secret\d\d", text))


def hand(own, _):
    return set(own["view"]["hand"])


def choose(legal, chance):
    """It buys if it can, or Splendor would go on for hundreds of moves."""
    if buys := [each for each in legal if each["type"] == "buy"]:
        return chance.choice(buys)
    blind = [each for each in legal if each["type"] == "reserve_top" and each["tier"] == 1]
    return chance.choice(blind if blind and chance.random() < 0.3 else legal)


@pytest.mark.parametrize(
    ("game", "seats", "secrets_of", "cards_in"),
    [
        ("splendor", 2, blind_reserves, splendor_cards),
        ("hands", 3, hand, named_cards),
        ("generated_hands", 3, hand, named_cards),
    ],
)
def test_through_a_random_match_with_reconnections(hall, game, seats, secrets_of, cards_in):
    players = [hall.player(name) for name in ("Ada", "Bo", "Cy")[:seats]]
    match_id = players[0].create(game, seats=seats)
    for each in players[1:]:
        each.join(match_id)
    watcher, chance, all_secrets = hall.player("Di"), random.Random(game), set()
    pages = [Page(hall, match_id, each, "parts") for each in [*players, None]]
    pages.append(Page(hall, match_id, players[0], "parts&viewless"))
    seen = {page: set() for page in pages}
    with ExitStack() as stack:
        for page in pages:
            stack.callback(page.close)
        for step in range(1000):
            public = watcher.match(match_id)
            pictures = {each: each.match(match_id) for each in players}
            secrets = {each: secrets_of(own, public) for each, own in pictures.items()}
            all_secrets.update(*secrets.values())
            is_checked = public["status"] == "done" or step % 16 == 5
            for page in pages:
                if page.live is None and (is_checked or chance.random() < 0.5):
                    page.connect()
                elif page.live and not is_checked and chance.random() < 0.05:
                    page.close()
                if page.live:
                    page.reach(public["seq"])
                    seen[page] |= cards_in(page.sent)
                    page.sent = ""
                    own = secrets.get(page.player, set())
                    assert own <= cards_in(page.message["html"]) and own <= seen[page]
                    assert not seen[page] & (set().union(*secrets.values()) - own)
            for page in pages if is_checked else ():
                eventually(page.equals_a_fresh_load, 10)
            if public["status"] == "done":
                break
            mover = next(each for each in players if pictures[each]["legal"])
            assert mover.move(match_id, **choose(pictures[mover]["legal"], chance)).is_success
    assert public["status"] == "done" and all_secrets


def test_a_board_carries_its_own_seats_deadline(hall):
    players = [hall.player(name) for name in ("Ada", "Bo")]
    match_id = players[0].create("tictactoe", clock=600)
    players[1].join(match_id)
    for player in players:
        match, page = player.match(match_id), player.get(f"/matches/{match_id}").text
        own = [each["deadline"][:19] for each in match["waiting"] if each["seat"] == match["seat"]]
        assert re.findall(r'id="board"[^>]* data-deadline="(.{19})', page) == own
        assert bool(own) == bool(match["legal"])
