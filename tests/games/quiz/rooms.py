"""What the tests of a served quiz share."""

from tests.serving import eventually, parlour

RIVERS = """difficulty,category,question,correct,wrong1,wrong2,wrong3
hard,"Rivers, lakes",Which river runs through Cairo?,Nile,Congo,Niger,Zambezi
easy,"Rivers, lakes",Which tag is <b>bold</b>?,<b>,<marquee>,<i>,<u>
medium,<i>Seas</i>,Is the Dead Sea a lake?,Yes,No,,
"""
TEXTS = ["Which river runs through Cairo?", "Which tag is <b>bold</b>?", "Is the Dead Sea a lake?"]


def import_rivers(server):
    (server.folder / "rivers.csv").write_text(RIVERS)
    done = parlour("trivia", "import", "rivers.csv", "--db", server.db, cwd=server.folder)
    assert "Added 3," in done.stdout, done.stdout + done.stderr
    server.owner = server.player("Host")
    server.owner.post("/api/me/account", login="host", password="a long enough password")
    made = parlour("host", "owner", "host", "--db", server.db, cwd=server.folder)
    assert made.returncode == 0, made.stderr


def gather(server, count, seats=200, **options):
    """A table that has started: its id, its host and its players."""
    host = server.owner if "file" in options else server.player("Host")
    players = [server.player(f"P{n}") for n in range(count)]
    match = host.create("quiz", seats=seats, seated=False, options=options)
    for player in players:
        player.join(match).raise_for_status()
    host.post(f"/api/matches/{match}/start").raise_for_status()
    return match, host, players


def question_in(match, player):
    """The view, once a question is open."""
    return eventually(lambda: (view := player.match(match)["view"])["phase"] == "question" and view)
