"""Importing, correcting, listing and removing any game's content. It names no game."""
