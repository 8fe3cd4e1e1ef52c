"""Keeps programs working that were written against a release. `table` says what has changed."""
