"""Quiz night with no wait before each question, so that a long quiz can be played in seconds."""

from parlour.games.quiz import rules

rules.READY_SECONDS = 0
game = rules.game
