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

from tests.games.escape.media import zipped
from tests.releases.playing import act, play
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
ROOM = {
    "id": "lighthouse",
    "title": "The lighthouse",
    "intro": "The keeper has gone. ![The view from the door](view.jpg)",
    "ending": "The lamp is lit.",
    "minutes": 600,
    "puzzles": [
        {
            "id": "sound",
            "title": "A sound",
            "body": "![A long note](tune.mp3)",
            "answers": ["foghorn"],
            "partials": {"horn": "Which kind?"},
            "hints": [{"text": "Ships hear it.", "penalty": 60}],
        },
        {"id": "letter", "title": "A letter", "body": "[It](letter.pdf)", "answers": ["lantern"]},
        {
            "id": "cold",
            "title": "The thermometer",
            "body": "Where do Celsius and Fahrenheit agree?",
            "answers": ["-40"],
            "unlock": {"requires": ["sound", "letter"]},
        },
    ],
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


def move(player, match_id, type, **fields):
    return act(player, match_id, "moves", move={"type": type, **fields})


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


def werewolf(club, label, host, villagers, until):
    match_id = club.table(label, "werewolf", host, *villagers, seated=False, seats=8)
    for seat, player in enumerate(villagers):
        if player.match(match_id)["view"]["roles"][str(seat)] == "werewolf":
            act(player, match_id, "chat", text="The baker tonight")
    play(match_id, villagers, lambda match: match["view"]["day"] == 1)
    for player in villagers:
        if player.get(f"/api/matches/{match_id}/chat").json()["channels"]:
            act(player, match_id, "chat", text="It was not me")
    act(host, match_id, "mute", seat=7)
    play(match_id, villagers, until)


def question(match_id, host, pupils):
    """Waits for the next question, and has these pupils answer it, each in their own way."""
    view = eventually(
        lambda: (view := host.match(match_id)["view"])["phase"] == "question" and view
    )
    for number, pupil in enumerate(pupils):
        move(pupil, match_id, "answer", choice=number * view["number"] % 7 % len(view["answers"]))


def quiz(club, label, host, pupils, **options):
    options = {"seconds": 120, **options}
    return club.table(label, "quiz", host, *pupils, seated=False, options=options)


def quizzes(club, host, pupils):
    match_id = quiz(club, "quiz finished", host, pupils, questions=3)
    act(host, match_id, "start")
    question(match_id, host, pupils)
    leader = next(x for x in pupils if x.match(match_id)["view"]["you"]["score"])
    removed = pupils[-1]
    act(leader, match_id, "leave")
    act(host, match_id, "remove", seat=removed.match(match_id)["seat"])
    club.matches["quiz finished"] |= {"left": leader.name, "removed": removed.name}
    for _ in range(2):
        move(host, match_id, "next")
        question(match_id, host, [x for x in pupils if x not in (leader, removed)])
    move(host, match_id, "next")

    match_id = quiz(club, "quiz on a file", host, pupils[:3], file="rivers.csv")
    act(host, match_id, "start")
    for _ in range(3):
        question(match_id, host, pupils[:3])
        move(host, match_id, "next")

    quiz(club, "open quiz on a file", host, pupils[:2], file="sums.csv", questions=1)

    match_id = quiz(club, "quiz in a question", host, pupils[:4], categories=["Sums"], questions=2)
    act(host, match_id, "start")
    question(match_id, host, pupils[:4])
    move(host, match_id, "next")
    question(match_id, host, pupils[:2])


def ladders(club, ada, gus):
    bet = {"tier": "short", "bet": 10}
    play(club.table("hangman finished", "hangman", gus, options=bet), [gus])
    move(gus, club.table("hangman in play", "hangman", gus, options=bet), "letter", letter="e")
    play(club.table("trivia finished", "trivia", ada, options={"tier": "easy", "bet": 20}), [ada])


def escape_room(host, uploads):
    http, files = host.server.http, {each.name: each.read_bytes() for each in uploads.iterdir()}
    bundle = zipped(ROOM, files)
    event = http.post("/api/escape/events?name=Friday", content=bundle, headers=host.headers).json()
    api = f"/api/escape/events/{event['id']}"
    teams = host.post(f"{api}/teams", names=["Owls", "Foxes", "Late"]).json()["teams"]
    tokens = {team["name"]: team["link"].rpartition("/")[2] for team in teams}
    for team in teams:
        if team["name"] != "Late":
            host.post(f"{api}/moves", move={"type": "start"}, team=team["id"]).raise_for_status()

    def send(team, **move):
        http.post(f"/api/escape/teams/{tokens[team]}/moves", json={"move": move}).raise_for_status()

    # This release takes "40" for "-40", so a replay under a stricter rule would go wrong.
    for puzzle, text in [("sound", "Foghorn"), ("letter", "lantern"), ("cold", "40")]:
        send("Owls", type="guess", puzzle=puzzle, text=text)
    send("Foxes", type="guess", puzzle="sound", text="horn")
    send("Foxes", type="hint", puzzle="sound", tier=1)

    form = {"data": {"edit": "1"}, "files": {"file": ("room.zip", bundle)}}
    draft = http.post("/escape", headers=host.headers, **form).headers["location"]
    story = {"title": "The second lighthouse", "intro": ROOM["intro"], "minutes": "45"}
    assert http.post(draft, data=story, headers=host.headers).status_code == 303
    return {
        "host": host.name,
        "event": event["id"],
        "teams": tokens,
        "ranks": {team["name"]: team["rank"] for team in host.get(api).json()["teams"]},
        "draft": draft,
        "scenario": host.get(f"{draft}/scenario.json").json(),
    }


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
