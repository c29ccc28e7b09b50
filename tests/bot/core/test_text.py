from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.reply import Reply
from bot.core.text import bold, code, dotted, escape, gm_only, md, percent
from bot.terminal.output import plain


@pytest.mark.parametrize(
    ("typed", "escaped"),
    [
        ("2*3*4", r"2\*3\*4"),
        ("<@123> @everyone", r"\<@123> \@everyone"),
        ("[a](https://b.example)", r"\[a\](https\://b.example)"),
        ("# big\n > quote\n-# small\n1. list", "\\# big\n \\> quote\n\\-# small\n1\\. list"),
        ("\x1b[31mred", r"\[31mred"),
    ],
)
def test_users_text_is_not_markup(typed, escaped):
    assert escape(typed) == escaped


@given(st.text("ab*_~`|\\[]<>#-@:/1. \n{}"))
def test_escaped_text_reads_as_it_was_typed(typed):
    assert plain(Reply(md("**x**{}", typed))) == f"x{typed}"


def test_a_backtick_cannot_close_code():
    assert code("a`b").shown.count("`") == 2


def test_hidden_parts_leave_no_trace_in_the_players_version():
    line = dotted("Guard", bold(gm_only("55% chance")), md("{}", gm_only("7 + 5 = 12", 12)))
    assert line.shown == "Guard · 12"
    assert line.full == "Guard · **55% chance** · 7 + 5 = 12"


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0, "0%"), (Fraction(1, 10**5), "under 0.1%"), (Fraction(81, 216), "37.5%"), (1, "100%")],
)
def test_only_a_certainty_reads_as_one(chance, shown):
    assert percent(chance) == shown
