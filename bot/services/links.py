"""Commands that buttons call from a layer that cannot import them."""

from bot.core.call import Link


class Approve(Link, to="approve"):
    proposal: int


class Decline(Link, to="decline"):
    proposal: int


class Defend(Link, to="fight defend"):
    attack: int | None = None
    defense: str
    who: str | None = None


class CallOff(Link, to="call-off"):
    attack: int


class Check(Link, to="check"):
    what: str
    who: str | None = None
    visibility: str = "public"


class ReadPage(Link, to="page read"):
    title: str


class ShowSheet(Link, to="sheet"):
    who: str
    show: bool = False


class EditCharacter(Link, to="character edit"):
    who: str


class ListGear(Link, to="gear list"):
    who: str


class Equip(Link, to="gear equip"):
    item: str
    who: str


class Pay(Link, to="gear money"):
    amount: str
    who: str | None = None


class CastSpell(Link, to="magic cast"):
    spell: str
    who: str
    target: str | None = None


class AimSpell(Link, to="magic-aim"):
    spell: str
    who: str


class ListMagic(Link, to="magic list"):
    who: str | None = None


class ShowFight(Link, to="fight show"):
    pass


class EndFight(Link, to="fight end"):
    pass


class AddNpc(Link, to="npc add"):
    name: str
    stats: str = ""
    gear: str = ""


class SaveNpc(Link, to="npc save"):
    who: str


class StageNpcs(Link, to="npc stage"):
    names: str


class UseSetting(Link, to="setting use"):
    name: str


class ShowSetting(Link, to="setting show"):
    pass


class TakeKit(Link, to="setting kit"):
    name: str
    who: str | None = None


class AddCondition(Link, to="condition add"):
    what: str
    who: str | None = None
