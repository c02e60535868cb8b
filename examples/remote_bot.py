"""Plays at random on a running server: python remote_bot.py [URL [MATCH_ID]]"""

import random
import sys

from parlour.client import Client

url = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8010"

with Client.guest(url, "Remote bot") as client:
    if len(sys.argv) > 2:
        match = client.join(sys.argv[2])
    else:
        match = client.create("tictactoe", bots=["random"])
    print(f"Playing seat {match.seat} at {url}/matches/{match.id}", flush=True)
    end = client.play(match, lambda turn: random.choice(turn.legal))
    print(f"Winning seats: {end.result.winners}" if end.result else "The match was called off.")
