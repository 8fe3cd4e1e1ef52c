"""The commands and settings: the only place that wires the parts together."""
