"""Parlour beside its peers, and at ten times its usual size. See docs/internals/performance.md."""
