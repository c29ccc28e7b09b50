"""SIMGENS at the table. `here` looks up its characters, switches and setting in its own types."""

from typing import TypeAlias

from bot.core.character import Character
from bot.services.here import Here
from rules.simgens.content import Content
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

GAME = "simgens"

Person: TypeAlias = Character[SimgensSheet]
here = Here(SimgensSheet, Switches, Content)
