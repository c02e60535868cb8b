"""Fills a database by using a server, and freezes it with what that server said of it.

Run it with the Python of the release that is being frozen, and give it that release's examples:

    python -m tests.releases.freeze_database tests/data/format-N PATH/TO/examples

The folder must have `uploads`, with the files of the escape room.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.releases.freeze_parties import escape_room, quizzes, werewolf
from tests.releases.playing import act, move, play
from tests.serving import Player, Server, eventually, parlour

PASSWORD = "an old password"
SHEETS = {
    "rivers.csv": """difficulty,category,question,correct,wrong1,wrong2,wrong3
easy,Rivers,Which river runs through Cairo?,Nile,Congo,Niger,Zambezi
hard,Rivers,Which river runs through Asunción?,Paraguay,Orinoco,Magdalena,Xingu
medium,Seas,Is the Dead Sea a lake?,Yes,No,,
""",
    "sums.csv": """difficulty,category,question,correct,wrong1,wrong2
easy,Sums,What is seven times eight?,56,54,58
easy,Sums,What is half of ninety?,45,40,35
easy,Rivers,Which river runs through Cairo?,Nile,Congo,Niger
""",
    "sayings.txt": "Many hands make light work\nLook before you leap\nCafé au lait\n",
}


class Club:
    """A server's people, and the matches that they have played, each under a label."""

    def __init__(self, server):
        self.server, self.people, self.matches = server, {}, {}

    def person(self, name, login=False):
        self.people[name] = player = self.server.player(name)
        if login:
            player.post("/api/me/account", login=name, password=PASSWORD).raise_for_status()
        return player

    def guest_with_a_cookie(self, name):
        http = self.server.http
        http.post("/enter", data={"_name": name})
        ((cookie, token),) = http.cookies.items()
        self.people[name] = Player(self.server, token=token, **http.get("/api/me").json())
        http.cookies.clear()
        return f"{cookie}={token}"

    def table(self, label, game, maker, *others, **terms):
        match_id = maker.create(game, **terms)
        for player in others:
            act(player, match_id, "join")
        return self.note(label, match_id, maker, *others)

    def note(self, label, match_id, *people):
        self.matches[label] = {"id": match_id, "people": [each.name for each in people]}
        return match_id

    def run(self, *command):
        done = parlour(*command, "--db", self.server.db, cwd=self.server.folder)
        assert done.returncode == 0, done.stdout + done.stderr


def after_step(seq):
    return lambda match: match["seq"] >= seq


def noughts_and_crosses(club, ada, bo, cy, gus):
    for label, pair, cells in [
        ("tictactoe won", (ada, bo), [0, 3, 1, 4, 2]),
        ("tictactoe drawn", (bo, cy), [0, 1, 2, 4, 3, 5, 7, 6, 8]),
        ("tictactoe of a guest", (gus, ada), [0, 3, 1, 4, 2]),
        ("tictactoe in play", (ada, cy), [4, 0]),
    ]:
        match_id = club.table(label, "tictactoe", *pair)
        act(pair[0], match_id, "chat", text="Good luck! <b>🍀</b>")
        for turn, cell in enumerate(cells):
            act(
                pair[turn % 2],
                match_id,
                "moves",
                move={"type": "mark", "cell": cell},
                key=f"k{turn}",
            )
        act(pair[1], match_id, "chat", text="And to you", key="thanks")

    match_id = club.table(
        "tictactoe lost on time", "tictactoe", cy, ada, time_bank={"seconds": 2, "increment": 0}
    )
    move(cy, match_id, "mark", cell=4)
    eventually(lambda: cy.match(match_id)["result"])

    for player in (bo, gus):
        reply = player.post("/api/matches/quick", game="tictactoe", key="quick")
    move(bo, club.note("quick match in play", reply.json()["id"], bo, gus), "mark", cell=8)


def splendor(club, ada, bo, cy):
    play(club.table("splendor of two", "splendor", ada, bo), [ada, bo])
    play(club.table("splendor of three", "splendor", bo, cy, ada, seats=3), [bo, cy, ada])

    match_id = club.table("splendor resigned", "splendor", cy, bo)
    play(match_id, [cy, bo], after_step(20))
    act(cy, match_id, "resign")

    act(cy, club.table("splendor resigned unplayed", "splendor", ada, cy), "resign")

    match_id = club.table("splendor of three, one resigned", "splendor", ada, bo, cy, seats=3)
    play(match_id, [ada, bo, cy], after_step(9))
    act(bo, match_id, "resign")
    play(match_id, [ada, cy])

    # Bo never moves, and Ada plays badly, so that the stand-in reaches 15 first.
    match_id = club.table("splendor won by a stand-in", "splendor", ada, bo, clock=1)
    assert play(match_id, [ada], kinds=["take_two", "take_three"])["result"]["winners"] == [1]

    bank = {"seconds": 4, "increment": 1}
    match_id = club.table(
        "splendor of three, one out of time", "splendor", cy, ada, bo, seats=3, time_bank=bank
    )
    play(match_id, [cy, ada, bo], after_step(4))
    assert play(match_id, [cy, ada])["out_of_time"] == [2]

    bank = {"seconds": 86_400, "increment": 5}
    match_id = club.table("splendor in play", "splendor", bo, ada, time_bank=bank)
    play(match_id, [bo, ada], after_step(50))
    act(club.person("Fan"), match_id, "chat", text="Buy the red one")

    club.table("open table", "splendor", cy, ada, seats=3)


def holdem(club, ada, bo, cy, gus):
    def hands(match_id, players, count):
        last = players[0].match(match_id)["view"]["hand"] + count
        play(match_id, players, lambda match: match["view"]["hand"] >= last)

    def leave(match_id, player, others):
        act(player, match_id, "leave")
        play(match_id, others, lambda match: player.name not in str(match["players"]))

    options = {"buy_in": 100, "pause": 0, "clock": 600}
    match_id = club.table("holdem closed", "holdem", ada, bo, cy, options=options)
    hands(match_id, [ada, bo, cy], 2)
    leave(match_id, bo, [ada, cy])
    hands(match_id, [ada, cy], 2)
    leave(match_id, ada, [cy])
    act(cy, match_id, "leave")

    everyone = [bo, cy, gus, ada]
    match_id = club.table("holdem in play", "holdem", *everyone, options=options)
    hands(match_id, everyone, 2)
    move(gus, match_id, "sit_out")
    hands(match_id, everyone, 3)
    move(gus, match_id, "rebuy" if {"type": "rebuy"} in gus.match(match_id)["legal"] else "sit_in")
    leave(match_id, cy, [bo, gus, ada])
    hands(match_id, [bo, gus, ada], 1)
    leave(match_id, ada, [bo, gus])
    act(ada, match_id, "join")
    hands(match_id, [bo, gus, ada], 1)


def ladders(club, ada, gus):
    bet = {"tier": "short", "bet": 10}
    play(club.table("hangman finished", "hangman", gus, options=bet), [gus])
    move(gus, club.table("hangman in play", "hangman", gus, options=bet), "letter", letter="e")
    play(club.table("trivia finished", "trivia", ada, options={"tier": "easy", "bet": 20}), [ada])


def fill(club, uploads):
    for name, text in SHEETS.items():
        (club.server.folder / name).write_text(text, encoding="utf-8")
        club.run("trivia" if name.endswith(".csv") else "hangman", "import", name)
    cookie = club.guest_with_a_cookie("Gus")
    ada, bo, cy, teacher = (club.person(name, login=True) for name in ("Ada", "Bo", "Cy", "Tess"))
    gus, pupils = club.people["Gus"], [club.person(f"Pupil {n}") for n in range(1, 13)]
    club.run("host", "owner", "tess")

    noughts_and_crosses(club, ada, bo, cy, gus)
    splendor(club, ada, bo, cy)
    ladders(club, ada, gus)
    holdem(club, ada, bo, cy, gus)
    werewolf(club, "werewolf finished", teacher, pupils[:8], lambda match: match["result"])
    werewolf(club, "werewolf in play", teacher, pupils[4:], lambda match: True)
    escape = escape_room(gus, uploads)
    quizzes(club, teacher, pupils)
    bot = ada.post("/api/me/tokens", label="My bot").json()["token"]
    return {"password": PASSWORD, "cookie": cookie, "bot_token": bot, "escape": escape}


def as_served(club):
    """What the server says of each person and match, for later releases to be held to."""
    people = {
        name: {
            "token": player.token,
            "replies": {
                path: player.get(path).json()
                for path in ("/api/me", "/api/me/account", "/api/me/ratings", "/api/me/history")
            },
        }
        for name, player in club.people.items()
    }
    for table in club.matches.values():
        viewers, path = (
            [club.people[name] for name in table["people"]],
            f"/api/matches/{table['id']}",
        )
        match = viewers[0].match(table["id"])
        kept = ("status", "seq", "seat", "result", "view", "players", "former", "out_of_time")
        table["match"] = {field: match[field] for field in kept if field in match}
        heard = {each.name: each.get(f"{path}/chat").json().get("messages") for each in viewers}
        table["heard"] = {
            name: [x["text"] for x in lines] for name, lines in heard.items() if lines
        }
    boards = [f"/api/leaderboard?game={game}" for game in ("tictactoe", "splendor")]
    boards = {path: club.server.http.get(path).json() for path in boards}
    return {"people": people, "matches": club.matches, "leaderboards": boards}


def main(folder, examples):
    games = ("--game", examples / "holdem", "--game", examples / "werewolf")
    with tempfile.TemporaryDirectory() as scratch:
        with Server(Path(scratch), "--unlimited", *games, config="bot_seconds = 0.05") as server:
            club = Club(server)
            expected = fill(club, folder / "uploads") | as_served(club)
            server.stop()
        with closing(sqlite3.connect(server.db)) as database:
            dump = "\n".join([*database.iterdump(), ""])
    (folder / "parlour.sql").write_text(dump, encoding="utf-8")
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main(*(Path(each).resolve() for each in sys.argv[1:]))
