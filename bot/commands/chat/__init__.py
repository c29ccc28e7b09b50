"""What is said at a table, and the sessions that it falls into."""
