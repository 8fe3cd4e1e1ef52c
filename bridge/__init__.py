"""The HTTP service: the Lua bridge's routes, the API and the dashboard."""

import released_names.importer  # noqa: F401
