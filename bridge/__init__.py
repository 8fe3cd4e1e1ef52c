"""The HTTP service: the Lua bridge's routes, the API and the dashboard."""
