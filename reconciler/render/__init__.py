"""Text, JSON and Markdown for plans, status and errors."""
