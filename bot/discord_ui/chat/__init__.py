"""Chat at a table: recording it, catching up with it, and speaking in it."""
