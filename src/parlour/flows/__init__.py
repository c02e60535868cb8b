"""The compiler: turns an `async def` into one plain function for each place where it waits.

It knows nothing of games. `source` finds the code, `validate` and `normalise` bring it to one
shape, `liveness` decides what to save, `lower` writes the functions and `tree` runs them.
"""
