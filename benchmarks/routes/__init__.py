"""Calls every route as hard as one visitor may, and times an ordinary match beside it."""
