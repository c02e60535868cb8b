"""The part of the hall that a game's plugin is lent. `parlour.plugin` exports it."""
