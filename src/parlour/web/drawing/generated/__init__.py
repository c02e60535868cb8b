"""The board of a game that has no template, made from its view and its moves."""
