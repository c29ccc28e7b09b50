"""A word under a valid roll that another bot would have read differently."""

from rules.dice.results import Rolled
from rules.dice.tree import Explode, Pool, Reroll, Roll


def other_meaning(result: Rolled) -> str | None:
    if not result.pools:
        return "No dice were rolled. A die is written like d20."
    return _counting(result.roll) or _strict_test(result.pools[0].pool)


def _counting(roll: Roll) -> str | None:
    """In Roll20, `6d10>7` counts the dice that reach 7."""
    pool, comparison = roll.term, roll.comparison
    if not (comparison and comparison.sign in (">", ">=") and isinstance(pool, Pool)):
        return None
    target = comparison.against
    plain = pool.count > 2 and not pool.modifiers and not pool.counting and not pool.fate
    if plain and isinstance(target, int) and target in pool.faces:
        counting = f"{pool.count}d{len(pool.faces)}cs>={target}"
        return f"That compares the total. To count dice that reach {target}, type {counting}."
    return None


def _strict_test(pool: Pool) -> str | None:
    """In Roll20, `ro<2` and `!>8` include the number. In Avrae, Foundry and here they do not."""
    for modifier in pool.modifiers:
        if isinstance(modifier, (Explode, Reroll)) and "=" not in modifier.when.sign:
            sign, face = modifier.when.sign, modifier.when.number
            return f"{sign}{face} leaves out {face}. To include it, type {sign}={face}."
    return None
