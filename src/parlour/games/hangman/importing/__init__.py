"""Reads phrases from lines of text, a column of a sheet, or a JSON list."""
