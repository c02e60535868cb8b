"""The werewolf matches, quizzes and escape event that `freeze_database` stores."""

from tests.games.escape.media import zipped
from tests.releases.playing import act, move, play
from tests.serving import eventually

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
