"""The commands and settings: the only place that wires the parts together."""

import released_names.importer  # noqa: F401
