"""This package reads and writes everything that is stored.

A query is written once, as a generator that yields SQL and is sent the rows. A `Database` runs such
a generator in one transaction, and that is all there is to implement for another database.
"""
