-- Servers that have been copied in by a move, and may not yet be deleted where they came from.
CREATE TABLE arrivals (
    server INTEGER PRIMARY KEY,
    digest BLOB NOT NULL  -- of the rows that were copied
) STRICT;
