"""Verifies, copies, saves and loads what a match holds.

`catalog` has a shape for each declared type. Where none is declared, `untyped` asks the game's
`registry`, which knows the closed set of classes, functions and constants that a save may name.
"""
