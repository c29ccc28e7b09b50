"""The six abilities, the skills that come ready paired with one, and the Rule of Ten (§3.1-3.2)."""

from rules.names import Named

STRENGTH = "Strength"
COORDINATION = "Coordination"
FITNESS = "Fitness"
REASONING = "Reasoning"
INTUITION = "Intuition"
EMPATHY = "Empathy"
ABILITIES = (STRENGTH, COORDINATION, FITNESS, REASONING, INTUITION, EMPATHY)

DND_NAMES = {
    COORDINATION: "Dexterity",
    FITNESS: "Constitution",
    REASONING: "Intelligence",
    INTUITION: "Wisdom",
    EMPATHY: "Charisma",
}

AVERAGE = 5
HUMAN_BEST = 10

ARMOUR_SKILL = "Armour"
MAGIC = "Magic"
MEDICINE = "Medicine"
NOTICING = "Noticing"
SHIELD_SKILL = "Shield"
STEALTH = "Stealth"

BOOK_SKILLS = {
    "Acrobatics": COORDINATION,
    ARMOUR_SKILL: COORDINATION,
    "Devices": COORDINATION,
    "Escape artistry": COORDINATION,
    MAGIC: REASONING,
    NOTICING: INTUITION,
    SHIELD_SKILL: COORDINATION,
    "Swimming": FITNESS,
}
# The book pairs none of these with an ability, but a first character needs them.
HOUSE_SKILLS = {
    "Climbing": COORDINATION,
    "Lore": REASONING,
    MEDICINE: REASONING,
    "Negotiation": EMPATHY,
    "Riding": COORDINATION,
    STEALTH: COORDINATION,
    "Survival": INTUITION,
}

# Other names under which a sheet may hold a skill that the rules call for.
SKILL_SYNONYMS = Named(
    {
        "Bow": ("Archery",),
        "Climbing": ("Climb",),
        "Devices": (
            "Mechanical devices",
            "Lockpicking",
            "Pick lock",
            "Pick locks",
            "Pick the lock",
        ),
        "Fist": ("Brawling", "Brawl", "Unarmed"),
        "Negotiation": ("Negotiate", "Persuade", "Persuasion", "Haggle", "Bargain"),
        "Riding": ("Ride",),
        "Pole arm": ("Polearm", "Pike"),
        "Swimming": ("Swim",),
        "Sword": ("Swordsmanship", "Swordplay", "Fencing"),
        ARMOUR_SKILL: ("Armour and shield",),
        MEDICINE: ("Healing", "First aid"),
        NOTICING: ("Notice", "Detection", "Perception", "Spot", "Search"),
        SHIELD_SKILL: ("Armour and shield",),
        STEALTH: ("Sneak", "Sneaking"),
    }
)

# What other games roll for, and the score that is offered for it. A sheet may have both.
NEAREST_SCORES = {
    NOTICING: ("Listen", "Find traps", "Investigate", "Investigation", "Spot hidden", "Look"),
    "Negotiation": ("Bluff", "Deception", "Lie", "Intimidate", "Intimidation", "Diplomacy"),
    "Devices": ("Disarm traps", "Disable device", "Open locks", "Thieves' tools"),
    STEALTH: ("Hide", "Pick pocket", "Sleight of hand", "Steal"),
    "Lore": ("History", "Knowledge", "Religion", "Arcana", "Know", "Recall"),
    COORDINATION: ("Dodge", "Evade", "Reflex", "Balance", "Agility", "DX"),
    FITNESS: ("HP", "Hit points", "Health", "HT", "Stamina", "Endurance", "Athletics"),
    STRENGTH: ("Athletics", "Force", "Lift", "Break", "Bash", "Push", "Pull"),
    REASONING: ("IQ",),
    EMPATHY: ("Insight", "Sense motive"),
}

# §3.5 gives a band for each of these; a name stands for its low end.
OBSTACLES = {"door": 3, "bars": 5, "gate": 5, "locked door": 7}

_SKILL_LABELS = (
    (10, "super-expert"),
    (6, "highly qualified"),
    (4, "professional"),
    (3, "skilled amateur"),
    (1, "rudimentary"),
    (0, "untrained"),
)


def skill_label(score: int) -> str:
    """What a skill score amounts to (§3.2)."""
    return next(label for least, label in _SKILL_LABELS if score >= least)


def tier_bonus(score: int) -> int:
    """The +10 for each super tier that a score has reached (§3.8)."""
    return max(score - 1, 0) // HUMAN_BEST * HUMAN_BEST
