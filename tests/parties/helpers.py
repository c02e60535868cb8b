from pathlib import Path

WEREWOLF = Path(__file__).parents[2] / "examples/werewolf"


def gather(site, count, game="poll", *, started=False, **terms):
    """A host with no seat, the match's path, and the guests in the order of their seats."""
    host = site.player("Host")
    match_id = host.create(game, seated=False, **terms)
    guests = [site.player(f"Guest {number}") for number in range(count)]
    for guest in guests:
        assert guest.join(match_id).status_code == 200
    if started:
        assert act(host, match_id, "start").status_code == 200
    return host, match_id, guests


def act(player, match_id, what, **body):
    return player.post(f"/api/matches/{match_id}/{what}", **body)


def heard(player, match_id):
    return [each["text"] for each in player.get(f"/api/matches/{match_id}/chat").json()["messages"]]


def until(live, is_wanted):
    """Every message up to and including the first that is wanted."""
    messages = [live.receive()]
    while not is_wanted(messages[-1]):
        messages.append(live.receive())
    return messages
