"""Draws a game's state machine: `machine` finds it in the source, and `drawing` writes it down."""
