"""The server's logic: seats, moves, deadlines and chips. It knows no HTTP and names no game.

`Hall` is the way in, and has five rooms:

    tables      what each command does to one table: pure functions, with time as an argument
    dispatch    the queue, commits, timers and bots' turns
    lobby       making, joining and listing tables, and their room codes
    accounts    players, passwords, tokens and chips
    realtime    who is watching, what they missed, and their chat
"""
