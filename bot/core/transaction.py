"""One request's work on its server: who asked, at which table, and what is to be written."""

from bot.core.draft import Draft
from bot.core.host import Host
from bot.core.request import Request
from bot.core.state import ServerState
from bot.core.table import Table
from storage.writer import Write


class Transaction(Draft):
    def __init__(self, host: Host, state: ServerState, request: Request) -> None:
        super().__init__(state)
        self.host = host
        self.request = request
        self.actor = request.actor
        self.server = request.place.server
        self.writes: list[Write] = []
        self.find_table()

    def find_table(self) -> None:
        """Set `table`, and `channel`, whose transcript this is. Public threads join a table."""
        place = self.request.place
        self.table = self.get(Table, place.channel)
        if self.table is None and place.parent is not None:
            self.table = self.get(Table, place.parent)
        self.channel = self.table.channel if self.table else place.channel
        if self.table is None and place.forum is not None and place.parent is not None:
            # A forum has no messages of its own, so only its posts can reach a closed table there.
            had_one = any(table.channel == place.parent for table in self.every(Table))
            self.channel = place.parent if had_one else place.channel

    def write(self, write: Write) -> None:
        """Run a statement in this transaction, after its entries are stored."""
        self.writes.append(write)
