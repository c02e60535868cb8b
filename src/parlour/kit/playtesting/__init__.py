"""This package is `parlour playtest`. Its parts come in this order:

- `planning` turns what was asked into a `plan`, and `running` shares that plan's batches out.
- `batches` plays some matches, each by `playing`, and counts them in a `tally`.
- `report` turns the tallies into figures, `findings` and `comparing` into sentences, and `page`
  into charts.
"""
