"""Erasing a person, or part of a transcript, for good."""
