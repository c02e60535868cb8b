"""What each command does to one table. Nothing here reads a clock or a database.

`commands` are the things that can be asked, and `handling.handle` is the one way to ask them.
"""
