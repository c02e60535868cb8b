"""What hangman adds to the command line and the owners' page."""

from parlour.plugin import Plugin

plugin = Plugin(commands=".commands:app", content=".content:content")
