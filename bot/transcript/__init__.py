"""Entries, as one reader may see them, set as Markdown, HTML, EPUB or JSON."""
