"""Deals and plays a match with no server. `parlour.testing` and the other tools are built on it."""
