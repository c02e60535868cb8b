"""A table as a value, and the mechanics that every feature of a table builds on.

Nothing here reads a clock or a database, and nothing here knows which features there are.
"""
