"""What online bots do: their days, the director's postings and their checks."""
