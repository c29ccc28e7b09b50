"""Short ways to set up the characters and attacks that these tests talk about."""

from rules.score_line import read_list
from rules.simple3d6.attack import Attack, launch
from rules.simple3d6.catalogue import choose, look_up
from rules.simple3d6.circumstances import read_circumstances
from rules.simple3d6.content import Content
from rules.simple3d6.editing import set_line
from rules.simple3d6.hands import usable
from rules.simple3d6.rounds import Turn
from rules.simple3d6.sheet import Sheet3d6
from rules.simple3d6.switches import Switches

BOOK = Content()
USUAL = Switches()


def gear(name):
    return look_up(name, BOOK, USUAL.technology)


def someone(stats="", carrying=""):
    items = tuple(gear(name).but(equipped=True) for name in read_list(carrying))
    return set_line(Sheet3d6(items=items), stats, BOOK)


def strike(sheet, weapon, given="", distance=None, turn=None, pace=0, switches=USUAL, force=False):
    chosen = choose(weapon, usable(sheet), "weapon")
    attack = Attack(sheet, chosen, distance, read_circumstances(given), pace, turn or Turn())
    return launch(attack, switches, force=force)


def blow_of(weapon, stats=""):
    return strike(someone(stats, weapon), weapon).blow
