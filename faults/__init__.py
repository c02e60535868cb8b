"""Plays every game on real servers while breaking them, then checks that nothing was lost."""
