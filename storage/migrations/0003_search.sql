-- The search index. It keeps no copy of the text, and follows `entries` by trigger.
-- What everyone may read and what only GMs may are separate columns, so each is searched alone.
CREATE VIRTUAL TABLE search USING fts5 (
    text, gm_text, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO search (search, rank) VALUES ('usermerge', 2);

-- The key leads with the channel, so a search reads only that channel's stretch of the index.
-- storage.search works out the same key.
CREATE VIEW searchable AS SELECT
    id,
    ((channel % 2147483647) << 32) | id AS key,
    coalesce(speaker, user_name) || ' ' || substr(text, 1, 12000) AS text,
    coalesce(speaker, user_name) || ' ' || substr(gm_text, 1, 12000) AS gm_text
FROM entries;

-- Entries are indexed in batches, which costs a roll far less than indexing each would.
-- Raising `last` indexes every entry up to that id.
CREATE TABLE indexed (last INTEGER NOT NULL) STRICT;
INSERT INTO indexed VALUES (0);

CREATE TRIGGER index_batch AFTER UPDATE ON indexed WHEN new.last > old.last BEGIN
    INSERT INTO search (rowid, text, gm_text)
    SELECT key, text, gm_text FROM searchable WHERE id > old.last AND id <= new.last ORDER BY key;
END;

CREATE TRIGGER index_when_due AFTER INSERT ON entries WHEN new.id % 128 = 0 BEGIN
    UPDATE indexed SET last = new.id WHERE last < new.id;
END;

CREATE TRIGGER unindex_deleted BEFORE DELETE ON entries
WHEN old.id <= (SELECT last FROM indexed) BEGIN
    INSERT INTO search (search, rowid, text, gm_text)
    SELECT 'delete', key, text, gm_text FROM searchable WHERE id = old.id;
END;

-- SQLite gives the ids of the newest rows out again once they are deleted.
CREATE TRIGGER reopen_ids AFTER DELETE ON entries
WHEN (SELECT last FROM indexed) > (SELECT coalesce(max(id), 0) FROM entries) BEGIN
    UPDATE indexed SET last = (SELECT coalesce(max(id), 0) FROM entries);
END;

CREATE TRIGGER unindex_edited BEFORE UPDATE OF channel, user_name, speaker, text, gm_text ON entries
WHEN old.id <= (SELECT last FROM indexed) BEGIN
    INSERT INTO search (search, rowid, text, gm_text)
    SELECT 'delete', key, text, gm_text FROM searchable WHERE id = old.id;
END;

CREATE TRIGGER index_edited AFTER UPDATE OF channel, user_name, speaker, text, gm_text ON entries
WHEN new.id <= (SELECT last FROM indexed) BEGIN
    INSERT INTO search (rowid, text, gm_text)
    SELECT key, text, gm_text FROM searchable WHERE id = new.id;
END;

UPDATE indexed SET last = (SELECT coalesce(max(id), 0) FROM entries);
