"""Runs commands in their turn, commits what they did, and then tells everyone."""
