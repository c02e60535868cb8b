"""This package imports, corrects, lists and removes any game's content. It names no game."""
