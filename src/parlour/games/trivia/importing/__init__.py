"""Reads questions from files, and from Open Trivia DB."""
