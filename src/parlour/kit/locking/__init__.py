"""Records what saved matches depend on, and says in words which edit breaks them."""
