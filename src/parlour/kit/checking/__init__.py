"""Tests a game by playing it.

`player` picks the steps, `referee` takes each with every probe, `shrinking` shortens a match that
failed, and `session` runs the whole and writes the `report`.
"""
