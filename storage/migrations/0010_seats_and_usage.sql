-- A seat now names the table that it was taken at. Until now it served any table in its channel,
-- so it goes to the open one, or else to the latest that its user took part in.
UPDATE documents AS seat SET body = json_set(body, '$.table', (
    SELECT json_extract(t.body, '$.id') FROM documents t
    WHERE t.server = seat.server AND t.kind = 'table'
    AND json_extract(t.body, '$.channel') = json_extract(seat.body, '$.channel')
    AND (json_extract(t.body, '$.open') OR EXISTS (
        SELECT 1 FROM entries e
        WHERE e.server = t.server AND e.channel = json_extract(t.body, '$.channel')
        AND e.table_id = json_extract(t.body, '$.id')
        AND json_extract(seat.body, '$.user') IN (e.user, e.owner)))
    ORDER BY json_extract(t.body, '$.open') DESC, t.rowid DESC LIMIT 1))
WHERE kind = 'seat';
