-- Current state: characters, tables, fights and the like, as JSON.
CREATE TABLE documents (
    server INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    key    TEXT NOT NULL,
    body   TEXT NOT NULL,
    due    INTEGER,  -- when it needs attention with nobody asking, in Unix milliseconds
    PRIMARY KEY (server, kind, key)
) STRICT;
CREATE INDEX documents_due ON documents (kind, due) WHERE due IS NOT NULL;

CREATE TABLE sessions (
    server   INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    number   INTEGER NOT NULL,
    started  INTEGER NOT NULL,
    ended    INTEGER,
    unposted INTEGER NOT NULL DEFAULT 0,  -- ended at an open table, and not yet posted there
    PRIMARY KEY (server, channel, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_unposted ON sessions (ended) WHERE unposted;

-- What happened. storage.journal.Entry describes the columns.
CREATE TABLE entries (
    id        INTEGER PRIMARY KEY,
    server    INTEGER NOT NULL,
    channel   INTEGER NOT NULL,
    session   INTEGER NOT NULL,
    action    INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    thread    INTEGER,
    table_id  INTEGER,
    kind      TEXT NOT NULL,
    audience  TEXT NOT NULL,
    user      INTEGER,
    user_name TEXT NOT NULL,
    speaker   TEXT,
    text      TEXT NOT NULL,
    gm_text   TEXT,
    brief     TEXT,
    dice      TEXT,
    data      TEXT,
    void      INTEGER NOT NULL,
    owner     INTEGER,
    UNIQUE (action, step),
    FOREIGN KEY (server, channel, session) REFERENCES sessions DEFERRABLE INITIALLY DEFERRED
) STRICT;
CREATE INDEX entries_in_order ON entries (server, channel, session, action, step);
-- These are few and far between, so looking for the latest could otherwise read a whole campaign.
CREATE INDEX hidden_entries ON entries (server, channel, kind, session, action, step)
WHERE audience != 'public';
CREATE INDEX scenes ON entries (server, channel, session, action, step) WHERE kind = 'scene';

-- Each document before and after each action, for undo.
CREATE TABLE changes (
    id        INTEGER PRIMARY KEY,
    server    INTEGER NOT NULL,
    channel   INTEGER NOT NULL,
    table_id  INTEGER,
    action    INTEGER NOT NULL,
    user      INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    key       TEXT NOT NULL,
    before    TEXT,
    after     TEXT,
    undone    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (action, kind, key)
) STRICT;
CREATE INDEX changes_by_channel ON changes (server, channel, id);

-- Buttons that work once, and those whose call is too long for Discord to carry.
CREATE TABLE calls (
    server INTEGER NOT NULL,
    token  TEXT NOT NULL,
    user   INTEGER NOT NULL,
    call   TEXT NOT NULL,
    PRIMARY KEY (server, token)
) STRICT, WITHOUT ROWID;
