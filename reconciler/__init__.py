"""Compares a declared realm with the real one, and closes the gap."""

from reconciler.released.importer import install

install()
