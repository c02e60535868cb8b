"""The server's logic: seats, moves, deadlines and chips. It knows no HTTP and names no game.

`Hall` is the way in. `docs/internals/architecture.md` lists its parts.
"""
