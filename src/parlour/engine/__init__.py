"""Games and matches, as pure values: no network, database, player name or real clock."""
