"""What the running program lends to commands."""

from collections import defaultdict
from dataclasses import dataclass, field

from bot.core.limits import Limits
from bot.core.system_dice import SystemDice
from bot.core.worker import Worker
from rules.dice.source import Dice
from storage.database import Database


@dataclass
class Host:
    database: Database
    dice: Dice = field(default_factory=SystemDice)
    limits: Limits = field(default_factory=Limits)
    reads_chat: bool = True  # false if Discord withholds message content
    workers: defaultdict[str, Worker] = field(default_factory=lambda: defaultdict(Worker))
