"""/character: making, changing and moving characters."""

from bot.core.audience import hidden
from bot.core.character import AnyCharacter
from bot.core.command import group
from storage.journal import Audience

group("character", "Make and manage characters")


def audience_for(character: AnyCharacter) -> Audience:
    """Who hears of housekeeping on a sheet. A GM prepares NPCs out of the players' sight."""
    return Audience.BLIND if character.offstage or hidden(character) else Audience.PUBLIC


def what_players_know(npc: AnyCharacter) -> str:
    if npc.offstage:
        return "Offstage: the players know nothing yet."
    return "Players can see the name, but not the numbers."
