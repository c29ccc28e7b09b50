from array import array
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from bot.core import system_dice
from bot.core.system_dice import SystemDice


def test_numbers_that_would_favour_low_faces_are_passed_over(monkeypatch):
    # 2**64 leaves 4 over when divided by 6, so the top four numbers are unfair.
    numbers = array("Q", [2**64 - 1, 2**64 - 4, 2**64 - 5, 0, 2**64 - 2, 1, 2, 3])
    monkeypatch.setattr(system_dice.os, "urandom", lambda _size: numbers.tobytes())
    dice = SystemDice()
    assert dice.roll(6) == 6
    assert dice.pool(3, 6) == [1, 2, 3]


def test_a_large_pool_shows_every_face_and_no_other():
    assert set(Counter(SystemDice().pool(10_000, 6))) == {1, 2, 3, 4, 5, 6}


def test_threads_can_roll_at_the_same_time(monkeypatch):
    dice, urandom, rolled = SystemDice(), system_dice.os.urandom, []

    def while_another_thread_rolls(size):
        monkeypatch.undo()
        with ThreadPoolExecutor() as thread:
            rolled.append(thread.submit(dice.roll, 1).result())
        return urandom(size)

    monkeypatch.setattr(system_dice.os, "urandom", while_another_thread_rolls)
    assert [dice.roll(1), *rolled] == [1, 1]
