"""The scenes about the site, accounts and chips."""

PASSWORD = "a long password"


def site(e):
    e.get("stranger", "/healthz")
    for path in ("/api/client.js", "/api/client.d.ts"):
        e.note_reply("stranger", e.send("stranger", "GET", path), "<a program>")
    games = e.send("stranger", "GET", "/api/games")
    e.note_reply("stranger", games, {game["name"]: game for game in games.json()})
    described = e.send("stranger", "GET", "/openapi.json")
    paths = described.json()["paths"]
    routes = {f"{method.upper()} {path}": True for path in paths for method in paths[path]}
    e.note_reply("stranger", described, routes)

    e.get("stranger", "/api/nothing")
    e.call("stranger", "DELETE", "/api/games")
    e.call("stranger", "POST", "/api/players", content=b"{")
    e.post("stranger", "/api/players", name="x" * 70_000)
    e.post("stranger", "/api/players", name=" ")
    e.post("stranger", "/api/players", name="Ada", chips=5)
    e.get("stranger", "/api/me")
    e.tokens["forger"] = "not-a-token"
    e.get("forger", "/api/me")
    e.arrive("ada", "bo", "cy", "dee", "eve", "fay", "tess")
    e.get("ada", "/api/me")


def accounts(e):
    e.get("ada", "/api/me/account")
    e.post("ada", "/api/me/account", login="a", password=PASSWORD)
    e.post("ada", "/api/me/account", login="ada", password="short")
    for who in ("ada", "bo", "tess"):
        e.post(who, "/api/me/account", login=who, password=PASSWORD)
    e.post("ada", "/api/me/account", login="another", password=PASSWORD)
    e.post("cy", "/api/me/account", login="ADA", password=PASSWORD)

    e.post("stranger", "/api/sign-in", login="ada", password="not her password")
    e.tokens["phone"] = e.post("phone", "/api/sign-in", login="Ada", password=PASSWORD)["token"]
    e.post("cy", "/api/me/password", password=PASSWORD, new_password=PASSWORD)
    e.post("ada", "/api/me/password", password="not her password", new_password=PASSWORD)
    e.post("ada", "/api/me/password", password=PASSWORD, new_password="a longer password")
    e.get("phone", "/api/me")

    made = e.post("ada", "/api/me/tokens", naming="bot token", label="My bot")
    e.tokens["bot"] = made["token"]
    e.post("ada", "/api/me/tokens", label="My bot")
    e.post("ada", "/api/me/tokens", label="")
    e.get("ada", "/api/me/tokens")
    e.get("bot", "/api/me")
    e.get("bot", "/api/me/tokens")
    for _ in range(2):
        e.call("ada", "DELETE", f"/api/me/tokens/{made['id']}")

    e.arrive("passer")
    e.post("passer", "/api/sign-out")
    e.post("passer", "/api/sign-out?abandon=true")


def chips(e):
    e.post("ada", "/api/matches", game="hangman", options={"tier": "short", "bet": 501})
    e.post("ada", "/api/matches", game="hangman", options={"tier": "long", "bet": 10})
    table = e.table("won", "hangman", "ada", options={"tier": "short", "bet": 100})
    for letter in "ezz?":
        e.move("ada", table, "letter", letter=letter)
    e.move("ada", table, "solve", text="red herring")
    e.get("ada", f"{table}/record")

    e.get("fay", "/api/me/top-up")
    e.post("fay", "/api/me/top-up")
    table = e.table("lost", "hangman", "fay", options={"tier": "short", "bet": 500})
    e.post("fay", f"{table}/resign")
    table = e.table("ladder", "trivia", "fay", options={"tier": "easy", "bet": 500})
    e.post("fay", "/api/me/top-up")
    e.post("fay", "/api/matches", game="hangman", options={"tier": "short", "bet": 10})
    e.move("fay", table, "walk")
    e.move("fay", table, "answer", choice=9)
    e.post("fay", f"{table}/resign")
    e.post("fay", "/api/me/top-up")
    e.get("fay", "/api/me/top-up")

    e.get("fay", "/api/me/statement")
    e.get("fay", "/api/me/history")
    for path in ("/api/me/statement?limit=1", "/api/me/history?limit=1"):
        cursor = e.get("fay", path)["next"]
        reply = e.send("fay", "GET", f"{path}&cursor={cursor}")
        e.note(
            f"fay GET {path}, the next page", {"status": reply.status_code, "body": reply.json()}
        )
    e.get("fay", "/api/me/history?cursor=nonsense")
    e.get("fay", "/api/leaderboard?limit=1")
    e.get("stranger", "/api/leaderboard?limit=1")
    e.get("stranger", "/api/leaderboard?limit=1000")


def ratings(e):
    e.get("ada", "/api/me/ratings")
    e.get("bo", "/api/me/history")
    e.get("bo", "/api/leaderboard?game=tictactoe")
    e.get("stranger", "/api/leaderboard?game=chess")
