"""The host's webhook, through `parlour serve` on a port of the system's choosing."""

import json
from contextlib import closing

from tests.notices.helpers import account
from tests.notices.stand_ins import Service
from tests.serving import eventually, parlour

NAME, INERT = "<@1> @here [a](b.co)", "＜＠1＞ ＠here ［a］(b. co)"


def test_a_notice_outlasts_a_kill_and_a_name_mentions_nobody(serve):
    with closing(Service()) as chat:
        chat.answers = [(503, {"retry-after": "3"})]
        server = serve(config=f'notice_seconds = 0\nnotice_webhook = "{chat.url}/hush"')
        owner, ada = account(server), server.player(NAME)
        assert parlour("host", "owner", owner.login, "--db", server.db).returncode == 0
        match_id = owner.create("tictactoe", notices=True, seated=False)
        for each in (ada, owner):
            each.join(match_id)
        refused = json.loads(chat.next().body)
        assert refused["url"] == f"{server.url}/matches/{match_id}"
        eventually(lambda: "HTTP 503" in server.log)
        server.player()  # Commits are in order, so the failure is stored and its claim is over.
        server.kill()
        server.start()
        started, turn = (json.loads(chat.next().body) for _ in range(2))
        assert (started, started["type"], started["name"]) == (refused, "started", None)
        assert [turn[each] for each in ("type", "match", "game", "name")] == [
            "turn",
            match_id,
            "tictactoe",
            INERT,
        ]
        text = f"It is {INERT}'s turn in Tic-tac-toe. {turn['url']}"
        assert (turn["text"], turn["content"], turn["allowed_mentions"]) == (
            text,
            text,
            {"parse": []},
        )
        ada.post(f"/api/matches/{match_id}/resign")
        assert json.loads(chat.next().body)["type"] == "ended" and "hush" not in server.log
