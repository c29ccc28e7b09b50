"""Looking into a database file from outside."""

import sqlite3
from contextlib import closing

CAMPAIGN = """
/table open system:3d6
mira> /character create name:Mira scores:"Agility 10"
mira> I try the xylophone.
mira> /roll 3d6 climb
/npc add name:Guard stats:"Strength 12"
/damage who:Guard amount:3
/damage who:Mira amount:1
"""


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql, values).fetchall()


def dump(path):
    """Every row of every table, with the schema and the search index's own tables."""
    tables = query(path, "SELECT name FROM pragma_table_list WHERE type IN ('table', 'shadow')")
    rows = {name: query(path, f"SELECT * FROM {name}") for (name,) in tables}
    return rows | {"format": query(path, "PRAGMA user_version")}


def rows_of(path, server):
    """Each table's rows for one server, in order, without the database's own row numbers."""
    found = {}
    for (table,) in query(path, "SELECT name FROM pragma_table_list WHERE type = 'table'"):
        columns = [name for (name,) in query(path, "SELECT name FROM pragma_table_info(?)", table)]
        if "server" in columns:
            renumbered = "id" if table in ("entries", "changes") else None
            kept = ", ".join(name for name in columns if name != renumbered)
            if rows := query(path, f"SELECT {kept} FROM {table} WHERE server = ?", server):
                found[table] = sorted(rows, key=repr)
    return found
