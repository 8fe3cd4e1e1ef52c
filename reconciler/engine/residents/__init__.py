"""Joins residents to the engine. Nothing here may reach the operator lane."""
