"""Compares a declared realm with the real one, and closes the gap."""

import released_names.importer  # noqa: F401
