"""`realmctl doctor`: checks each link between realmctl and a realm, and writes nothing."""
