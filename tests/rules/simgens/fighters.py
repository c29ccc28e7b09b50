"""A character, as far as the rules need one."""

from rules.sheet import Record
from rules.simgens.sheet import SimgensSheet


class Someone(Record):
    id: int
    name: str
    sheet: SimgensSheet
    is_npc: bool = False
