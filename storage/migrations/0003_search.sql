-- The search index. It keeps no copy of the text, and follows `entries` by trigger.
CREATE VIRTUAL TABLE search USING fts5 (
    words, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO search (search, rank) VALUES ('usermerge', 2);

-- A key is the channel, then a bit for the GM's version of an entry, then the entry's id. So a
-- search reads only one version of one channel's entries. storage.search works out the same key.
CREATE VIEW searchable AS
SELECT
    id,
    ((channel % 1073741789) << 33) | id AS key,
    coalesce(speaker, user_name) || ' ' || substr(text, 1, 12000) AS words
FROM entries
UNION ALL SELECT
    id,
    ((channel % 1073741789) << 33) | (1 << 32) | id,
    coalesce(speaker, user_name) || ' ' || substr(gm_text, 1, 12000)
FROM entries WHERE gm_text IS NOT NULL;

-- Entries are indexed in batches, which costs a roll far less than indexing each would.
-- Raising `last` indexes every entry up to that id.
CREATE TABLE indexed (last INTEGER NOT NULL) STRICT;
INSERT INTO indexed VALUES (0);

CREATE TRIGGER index_batch AFTER UPDATE ON indexed WHEN new.last > old.last BEGIN
    INSERT INTO search (rowid, words)
    SELECT key, words FROM searchable WHERE id > old.last AND id <= new.last ORDER BY key;
END;

CREATE TRIGGER index_when_due AFTER INSERT ON entries WHEN new.id % 128 = 0 BEGIN
    UPDATE indexed SET last = new.id WHERE last < new.id;
END;

CREATE TRIGGER unindex_deleted BEFORE DELETE ON entries
WHEN old.id <= (SELECT last FROM indexed) BEGIN
    INSERT INTO search (search, rowid, words)
    SELECT 'delete', key, words FROM searchable WHERE id = old.id;
END;

-- SQLite gives the ids of the newest rows out again once they are deleted.
CREATE TRIGGER reopen_ids AFTER DELETE ON entries
WHEN (SELECT last FROM indexed) > (SELECT coalesce(max(id), 0) FROM entries) BEGIN
    UPDATE indexed SET last = (SELECT coalesce(max(id), 0) FROM entries);
END;

CREATE TRIGGER unindex_edited BEFORE UPDATE OF channel, user_name, speaker, text, gm_text ON entries
WHEN old.id <= (SELECT last FROM indexed) BEGIN
    INSERT INTO search (search, rowid, words)
    SELECT 'delete', key, words FROM searchable WHERE id = old.id;
END;

CREATE TRIGGER index_edited AFTER UPDATE OF channel, user_name, speaker, text, gm_text ON entries
WHEN new.id <= (SELECT last FROM indexed) BEGIN
    INSERT INTO search (rowid, words)
    SELECT key, words FROM searchable WHERE id = new.id;
END;

UPDATE indexed SET last = (SELECT coalesce(max(id), 0) FROM entries);
