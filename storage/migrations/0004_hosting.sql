-- Servers that the bot has left, whose data is waiting to be purged.
CREATE TABLE removals (
    server INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL  -- when that was first noticed, in Unix milliseconds
) STRICT;
