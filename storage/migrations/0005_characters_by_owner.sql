-- Lets a player find their own characters on other servers without a scan of every server.
CREATE INDEX characters_by_owner ON documents (json_extract(body, '$.owner'))
WHERE kind = 'character';
