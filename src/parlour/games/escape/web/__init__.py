"""Escape-room events on a server: a host, a scenario, and a match for each team."""
