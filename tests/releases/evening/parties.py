"""The scenes about a table's host, chat, the quiz, escape rooms and the race."""

import json
import re

from tests.serving import eventually

ROOM = {
    "id": "attic",
    "title": "The attic",
    "minutes": 30,
    "puzzles": [
        {
            "id": "trunk",
            "title": "The trunk",
            "body": "What has keys, but opens **nothing**?",
            "answers": ["piano"],
            "partials": {"keyboard": "Think of music."},
            "hints": [{"text": "It has 88 of them.", "penalty": 60}],
        },
        {"id": "hatch", "title": "The hatch", "answers": ["36"], "unlock": {"requires": ["trunk"]}},
    ],
}


def hosting(e):
    e.arrive("passer-by")
    table = e.table("village", "werewolf", "tess", "passer-by", "ada", "bo", seated=False)
    e.post("ada", f"{table}/start")
    e.post("tess", f"{table}/start")
    e.post("tess", f"{table}/remove", seat=0, name="Somebody else")
    e.post("tess", f"{table}/remove", seat=0)
    e.post("passer-by", f"{table}/join")
    e.post("tess", f"{table}/lock")
    e.post("cy", f"{table}/join")
    e.post("tess", f"{table}/lock", locked=False)
    for who in ("cy", "dee", "eve"):
        e.post(who, f"{table}/join")

    for _ in range(2):
        line = e.post("ada", f"{table}/chat", text="Hello, <all>", key="hello")
    e.post("ada", f"{table}/chat", text="")
    e.post("ada", f"{table}/chat", text="Psst", channel="spectators")
    e.post("fay", f"{table}/chat", text="I am only watching")
    e.post("tess", f"{table}/mute")
    e.post("tess", f"{table}/mute", speaker=line["speaker"])
    e.post("ada", f"{table}/chat", text="Hello?")
    e.post("tess", f"{table}/mute", seat=1, muted=False)

    e.post("tess", f"{table}/start")
    villagers = ("ada", "bo", "cy", "dee", "eve")
    for who in villagers:
        e.post(who, f"{table}/chat", text="Who is awake?")
    for who in (*villagers, "tess", "stranger"):
        e.get(who, f"{table}/chat")
    for who in villagers:
        e.post(who, f"{table}/moves", move=e.send(who, "GET", table).json()["legal"][0])
    e.post("tess", f"{table}/host", seat=9)
    e.post("tess", f"{table}/host", seat=1)
    e.get("bo", table)


def quiz(e):
    options = {"file": "rivers.csv", "seconds": 120}
    e.post("cy", "/api/matches", game="quiz", seated=False, options=options)
    e.post("tess", "/api/matches", game="quiz", options={"file": "nothing.csv"})
    table = e.table("quiz", "quiz", "tess", "cy", "dee", "eve", seated=False, options=options)
    e.post("tess", f"{table}/start")
    eventually(lambda: e.send("cy", "GET", table).json()["view"]["phase"] == "question")
    answers = e.get("cy", table)["view"]["answers"]
    e.post("cy", f"{table}/chat", text="Is it the Nile?")
    e.move("cy", table, "reveal")
    e.move("cy", table, "answer", choice=7)
    e.move("cy", table, "answer", choice=answers.index("Nile"))
    e.move("dee", table, "answer", choice=answers.index("Congo"))
    e.post("fay", f"{table}/join")
    e.move("tess", table, "reveal")
    e.move("tess", table, "pause")
    e.get("cy", table)
    e.post("eve", f"{table}/leave")
    e.move("tess", table, "finish")
    for who in ("tess", "dee", "stranger"):
        e.get(who, table)
        e.get(who, f"{table.removeprefix('/api')}/results.csv")
    e.get("stranger", "/api/matches?status=done&game=quiz")

    # A right answer scores a little under 1,000, according to how quickly it came.
    for label, note in e.notes.items():
        if label.startswith("quiz: "):
            e.notes[label] = json.loads(re.sub(r"\b(9\d\d|1000)\b", "999", json.dumps(note)))


def escape(e):
    events = "/api/escape/events"
    e.call("tess", "POST", events, json={"id": "empty", "puzzles": []})
    made = e.call("tess", "POST", f"{events}?name=Friday&key=once", naming="event", json=ROOM)
    event = f"{events}/{made['id']}"
    e.post("tess", f"{event}/moves", move={"type": "start"})
    (owls,) = e.post("tess", f"{event}/teams", names=["Owls"], key="owls")["teams"]
    e.post("tess", f"{event}/teams", names=["Owls"])
    e.get("ada", event)
    token = e.name(owls["link"].rpartition("/")[2], "link")
    team = f"/api/escape/teams/{token}"
    e.get("owls", team)
    e.get("owls", "/api/escape/teams/nothing")
    e.post("owls", f"{team}/moves", move={"type": "guess", "puzzle": "trunk", "text": "piano"})
    e.post("tess", f"{event}/moves", move={"type": "start"}, team=owls["id"], key="go")

    with e.socket("owls", f"/escape/team/{token}/live") as page:
        page.hear()
        e.post("owls", f"{team}/moves", move={"type": "hint", "puzzle": "trunk", "tier": 1})
        page.hear()
    with e.socket("stranger", f"/escape/board/{made['id']}/live") as board:
        board.hear()
    for who in ("tess", "ada"):
        token = {"additional_headers": {"authorization": f"Bearer {e.tokens[who]}"}}
        with e.socket(who, f"/escape/events/{made['id']}/live", **token) as console:
            console.hear()

    for puzzle, text in [
        ("hatch", "36"),
        ("trunk", "keyboard"),
        ("trunk", "Piano"),
        ("hatch", "36"),
    ]:
        e.post("owls", f"{team}/moves", move={"type": "guess", "puzzle": puzzle, "text": text})
    e.get("tess", event)
    e.call("tess", "DELETE", event)
    e.get("tess", event)
    e.call("tess", "POST", f"{events}?name=Friday&key=once", json=ROOM)


def race(e):
    e.get("racer", "/game")
    e.get("racer", "/products")
    e.post("racer", "/game", player_name="")
    racer = e.post("racer", "/game", player_name="Ada")["player"]
    path = f"/player/{e.name(racer['id'], 'racer')}"
    e.get("racer", f"/game?player_id={racer['id']}")
    e.get("racer", path)
    e.get("racer", "/player/nobody")
    e.post("racer", f"{path}/move/sideways")
    e.post("racer", f"{path}/product/purchase", product_id="apple")

    def until(name):
        return lambda message: message["message"] != name

    with e.socket("screen", "/hopper/feed") as feed:
        feed.hear()
        # On a board of three by three, this leads from anywhere to a corner and then to the middle.
        for direction in ("up", "left", "up", "left", "right", "down"):
            e.post("racer", f"{path}/move/{direction}")
        e.post("racer", "/game", player_name="Bo")
        feed.hear(skipping=until("product_purchase_start"))
        feed.hear(skipping=until("product_purchase_timer_tick"))
        for product in ("pony", "apple"):
            e.post("racer", f"{path}/product/purchase", product_id=product)
        feed.hear(skipping=until("product_purchase_done"))


def limits(e):
    replies = (e.send("stranger", "GET", "/api/codes/AAAAA") for _ in range(100))
    refused = [reply for reply in replies if reply.status_code == 429]
    e.note_reply("stranger", refused[0], refused[0].json())
