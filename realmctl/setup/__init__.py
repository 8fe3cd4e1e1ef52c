"""Setting realmctl up beside an existing server."""
