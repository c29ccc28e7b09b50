"""What the running program lends to commands, and the limits that its host has set."""

from collections import defaultdict
from dataclasses import dataclass, field

from pydantic import Field

from bot.core.system_dice import SystemDice
from bot.core.worker import Worker
from rules.dice.source import Dice
from rules.sheet import Record
from storage.database import Database

MEGABYTE = 2**20


class Limits(Record):
    """Those that the config file may change."""

    characters_per_server: int = Field(default=2000, ge=1)
    commands_per_minute: int = Field(default=120, ge=1)
    record_megabytes_per_server: int = Field(default=2000, ge=1)
    record_megabytes_per_user: int = Field(default=500, ge=1)
    sheet_megabytes_per_server: int = Field(default=100, ge=1)
    image_megabytes: int = Field(default=8, ge=0)
    image_megabytes_per_server: int = Field(default=500, ge=0)
    purge_after_days: int = Field(default=30, ge=1)


@dataclass
class Host:
    database: Database
    dice: Dice = field(default_factory=SystemDice)
    limits: Limits = field(default_factory=Limits)
    reads_chat: bool = True  # false if Discord withholds message content
    workers: defaultdict[str, Worker] = field(default_factory=lambda: defaultdict(Worker))
