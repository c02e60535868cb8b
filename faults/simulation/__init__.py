"""Real halls on virtual time, with a store that breaks on cue. One seed decides all."""
