-- Uploaded portraits. The bytes are in `images`, where they count towards the server's limit.
CREATE TABLE portraits (
    id        INTEGER PRIMARY KEY,  -- of the image
    server    INTEGER NOT NULL,
    character TEXT NOT NULL,  -- its document's key
    -- Where a copy is posted, since a webhook's avatar has to be a link.
    place     INTEGER,
    message   INTEGER,
    link      TEXT
) STRICT;
CREATE INDEX portraits_by_character ON portraits (server, character);

CREATE TRIGGER erase_with_character AFTER DELETE ON documents WHEN old.kind = 'character' BEGIN
    DELETE FROM portraits WHERE server = old.server AND character = old.key;
END;

CREATE TRIGGER erase_with_portrait AFTER DELETE ON portraits BEGIN
    DELETE FROM images WHERE id = old.id;
END;
