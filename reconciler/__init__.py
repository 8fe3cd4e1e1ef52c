"""Compares a declared realm with the real one, and closes the gap."""
