"""Filling the queues that humans wait in."""
