"""`parlour deploy`: the files that put a game's folder on a server, behind HTTPS."""
