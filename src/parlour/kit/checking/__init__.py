"""Tests a game by playing it.

`player` picks the steps, `referee` takes each with every probe, and `scout` plays fast to find the
`lines` that have yet to run. Slower probes run afterwards, on the `sightings` that play has kept.
`shrinking` shortens a match that failed, and `session` runs the whole and writes the `report`.
"""
