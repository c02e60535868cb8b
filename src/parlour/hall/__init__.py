"""Players, seats, moves, deadlines, chips and fan-out. It knows no HTTP and names no game.

`Hall` is the way in. Each request becomes a `Command`; the `Pump` runs a batch of them on cached
tables, commits what they did in one transaction, and only then tells anyone.
"""
