"""An author's tools, with a folder for each large one.

- `testing` deals and plays a match with no server, for `parlour.testing` and the other tools.
- `checking` is `parlour check`, `locking` is `parlour lock`, and `graphing` is `parlour graph`.
- `playtesting` is `parlour playtest`.
- `dev` is `parlour dev`.
"""
