-- Chat messages that have been dealt with, so that none is recorded twice or after its erasure.
CREATE TABLE messages (
    id     INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    place  INTEGER NOT NULL,  -- the channel or thread that it was posted in
    action INTEGER,  -- of its entry; NULL if it was left out, or has been erased
    edited INTEGER NOT NULL,  -- when, or 0
    digest INTEGER  -- of what it said, to tell an edit from a pin or a link preview
) STRICT;
CREATE INDEX messages_in_order ON messages (server, place, id);
CREATE INDEX messages_by_action ON messages (action) WHERE action IS NOT NULL;

-- Copies of pictures posted in chat, since Discord's links expire.
CREATE TABLE images (
    id         INTEGER PRIMARY KEY,  -- the attachment's
    server     INTEGER NOT NULL,
    action     INTEGER NOT NULL,
    name       TEXT NOT NULL,
    media_type TEXT NOT NULL,
    size       INTEGER NOT NULL,
    content    BLOB NOT NULL
) STRICT;
CREATE INDEX images_by_action ON images (action);
CREATE INDEX images_by_server ON images (server, size);

CREATE TRIGGER erase_with_entry AFTER DELETE ON entries WHEN old.step = 0 BEGIN
    DELETE FROM images WHERE action = old.action;
    UPDATE messages SET action = NULL, digest = NULL WHERE action = old.action;
END;
