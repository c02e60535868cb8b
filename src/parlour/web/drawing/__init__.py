"""Draws boards and pages from templates, with the ready-made pieces."""
