"""/transcript: exporting, listing, searching and deleting a channel's record."""
