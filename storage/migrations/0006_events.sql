-- The speaker by id, and what happened as typed data. Rows that are here already read as plain text.
ALTER TABLE entries ADD COLUMN character INTEGER;
ALTER TABLE entries ADD COLUMN events TEXT DEFAULT '[{"type":"Plain"}]';
