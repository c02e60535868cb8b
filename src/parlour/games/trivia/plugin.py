"""What trivia adds to the command line."""

from parlour.plugin import Plugin

plugin = Plugin(commands=".commands:app")
