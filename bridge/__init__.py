"""The HTTP service: the Lua bridge's routes, the API and the dashboard."""

# It keeps released names working, and must be there before any module of this package is found.
import reconciler  # noqa: F401
