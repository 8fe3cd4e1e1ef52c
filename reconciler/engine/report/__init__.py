"""What operators are told: the status, and answers about a character or a zone."""
