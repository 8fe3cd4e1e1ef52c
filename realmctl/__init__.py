"""The commands and settings: the only place that wires the parts together."""

# It keeps released names working, and must be there before any module of this package is found.
import reconciler  # noqa: F401
