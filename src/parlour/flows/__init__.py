"""The compiler: turns an `async def` into one plain function for each place where it waits.

It knows nothing of games. `source` finds the code, `validate` says what cannot be a flow,
`normalise` gives each wait a statement of its own, `liveness` decides what to save, `lower` writes
the functions and `tree` runs them.
"""
