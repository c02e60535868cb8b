"""Checks, copies, saves and loads a game's values, keeping which of them are the same object."""
