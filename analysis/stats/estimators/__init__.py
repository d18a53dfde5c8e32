"""Estimates with intervals from a table of `item`, `worker` and `answer`, one module a kind."""
