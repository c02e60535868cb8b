"""The scenes about finding a table and playing at it."""

from tests.serving import eventually


def lobby(e):
    e.post("cy", "/api/matches", game="chess")
    e.post("cy", "/api/matches", game="tictactoe", seats=3)
    e.post("cy", "/api/matches", game="tictactoe", clock=0)
    e.post("cy", "/api/matches", game="tictactoe", bots=["nobody"])
    e.post("cy", "/api/matches", game="tictactoe", seed=1)
    e.post("cy", "/api/matches", game="tictactoe", key="k" * 129)
    e.get("cy", "/api/matches/nothing")

    table = e.table("open", "splendor", "cy", "dee", seats=3, key="once")
    e.post("cy", "/api/matches", game="splendor", seats=3, key="once")
    private = e.table("private", "tictactoe", "eve", private=True)
    e.get("stranger", "/api/matches")
    e.get("eve", "/api/matches?mine=true&game=tictactoe")
    e.get("stranger", "/api/matches?status=done&limit=1")
    e.get("stranger", "/api/matches?status=lost")
    code = e.name(e.get("stranger", table)["code"], "code")
    e.get("stranger", f"/api/codes/{code}")
    e.get("stranger", "/api/codes/AAAAA")
    e.move("cy", table, "pass")
    for who in ("dee", "dee", "cy"):
        e.post(who, f"{table}/leave")
    e.get("cy", table)

    e.post("cy", f"{private}/bots", bot="random")
    e.post("eve", f"{private}/bots", bot="random", taken=1)
    e.post("cy", f"{private}/join")
    e.post("eve", f"{private}/leave")
    e.post("eve", f"{private}/resign")

    for who in ("cy", "cy", "dee"):
        quick = e.post(who, "/api/matches/quick", naming="quick", game="tictactoe", key="now")
    e.post("dee", f"/api/matches/{quick['id']}/resign")


def moves(e):
    table = e.table("rated", "tictactoe", "ada", "bo")
    e.post("bo", f"{table}/join")
    e.move("bo", table, "mark", cell=0)
    e.move("cy", table, "mark", cell=0)
    e.move("stranger", table, "mark", cell=0)
    e.move("ada", table, "jump")
    e.move("ada", table, "mark", cell="0")
    for cell in (0, 0, 1):
        e.move("ada", table, "mark", key="first", seq=1, cell=cell)
    e.move("bo", table, "mark", cell=0)
    e.move("bo", table, "mark", cell=3)
    e.move("ada", table, "mark", seq=1, cell=1)
    e.post("bo", f"{table}/undo")
    for path in ("", "/replay?step=1", "/record"):
        e.get("ada", table + path)
    e.post("ada", f"{table}/rematch")
    for who, cell in [("ada", 1), ("bo", 4), ("ada", 2), ("bo", 5)]:
        e.move(who, table, "mark", cell=cell)

    for who in ("bo", "stranger"):
        for path in ("", "/events?after=0", "/replay?step=3", "/replay?step=7", "/record"):
            e.get(who, table + path)
    e.post("cy", f"{table}/rematch")
    again = e.post("ada", f"{table}/rematch", naming="rematch")
    e.get("bo", table)
    e.post("bo", f"{table}/rematch")
    e.post("ada", f"/api/matches/{again['id']}/resign")


def splendor(e):
    table = e.table("gems", "splendor", "cy", "dee", time_bank={"seconds": 900, "increment": 5})
    e.move("cy", table, "take_three", colors=["red", "red", "blue"])
    e.move("cy", table, "take_two", color="red")
    e.move("dee", table, "reserve_top", tier=1)
    for who in ("cy", "dee"):
        e.get(who, f"{table}/events?after=1")
    e.get("stranger", table)
    e.post("cy", f"{table}/resign")


def cash(e):
    table = e.table("cash", "kitty", "cy", "dee")
    e.move("cy", table, "put", chips=2)
    e.post("cy", f"{table}/undo", seq=1)
    for key in ("back", "back", "further"):
        e.post("cy", f"{table}/undo", key=key)
    e.move("cy", table, "put", chips=1)
    e.post("eve", f"{table}/join")
    e.post("cy", f"{table}/bots", bot="random")
    e.post("cy", f"{table}/remove", seat=1)
    for who in ("dee", "dee", "cy"):
        e.post(who, f"{table}/leave")
    e.post("eve", f"{table}/leave")  # These rules fail when the last player leaves.
    for _ in range(2):
        e.move("eve", table, "stop")
    e.get("cy", table)
    e.get("cy", "/api/me/statement")
    e.get("cy", "/api/me/history?limit=1")
    e.table("practice", "kitty", "cy", practice=True, bots=["random"])


def choices_and_clocks(e):
    idle = e.table("idle", "market", "dee", "eve", clock=1)

    table = e.table("market", "market", "cy", "fay")
    e.get("stranger", table)
    for chips in (15, 20):
        e.move("cy", table, "bid", chips=chips)
    e.move("cy", table, "keep", goods=["oil", "fig"])
    e.move("cy", table, "bid", chips=1)
    e.move("fay", table, "close")

    eventually(lambda: e.send("eve", "GET", idle).json()["players"][0]["bot"])
    e.get("eve", idle)
    e.post("dee", f"{idle}/return")
    e.post("cy", f"{idle}/return")


def sockets(e):
    table = e.table("live", "tictactoe", "cy", "dee")
    live = f"{table}/live"
    e.move("cy", table, "mark", cell=0)
    with e.socket("dee", live) as dee, e.socket("stranger", f"{live}?pulse") as stranger:
        dee.hello(after=0, chat=True).hear()
        stranger.hello().hear(skipping=lambda message: False).hear()
        for _ in range(2):
            dee.say(type="move", move={"type": "mark", "cell": 3}, key="k", seq=2).hear()
        stranger.hear()
        dee.say(type="move", move={"type": "mark", "cell": 4}, key="early").hear()
        dee.say(type="move", key="empty").hear()
        dee.hello().hear()
        stranger.say(type="move", move={"type": "mark", "cell": 4}).hear()
        e.post("cy", f"{table}/chat", text="Your turn soon")
        dee.hear()

        with e.socket("cy", live) as page:
            page.hello(html=True).hear()
            dee.socket.close()
            page.hear()
            page.say(type="move", move={"type": "mark", "cell": 1}, key="page").hear()
            stranger.hear()
            e.post("dee", f"{table}/resign")
            page.hear()
            stranger.hear()

    with e.socket("forger", live) as forger:
        forger.hello().hear().hear()
    with e.socket("cy", live) as rude:
        rude.say(type="move", move={}).hear().hear()
    with e.socket("cy", "/api/matches/nothing/live") as lost:
        lost.hello().hear().hear()
