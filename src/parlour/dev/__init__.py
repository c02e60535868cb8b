"""`parlour dev`: one match in memory, with every secret on show. `parlour serve` never loads it."""
