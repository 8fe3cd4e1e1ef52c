"""The game server's own interfaces: its databases, SOAP and .conf files."""
