"""Players, their logins and tokens, and their chips."""
