"""Who is watching each match, and how they catch up with other servers."""
