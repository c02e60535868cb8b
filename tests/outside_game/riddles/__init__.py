"""A game that is no part of Parlour, with a page, a socket, a command and content of its own."""
