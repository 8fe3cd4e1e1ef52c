"""realmctl's own tables: who is ours, what was done, and what the service sees."""
