import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.text import escape
from bot.discord_ui.fitting import clip, split, units


def test_length_is_counted_in_utf16_units():
    assert units("a🎲é") == 4
    assert clip("🎲" * 40, 80) == "🎲" * 40
    assert clip("🎲" * 41, 80) == "🎲" * 39 + "…"


def test_text_is_broken_between_lines_before_words():
    first, second = "a few words " * 5 + "end", "more words " * 5 + "end"
    assert split(f"{first}\n{second}", 100) == [first, second]


@pytest.mark.parametrize("mark", ["**", "*", "__", "~~", "||", "`"])
def test_a_style_is_closed_and_opened_again(mark):
    pieces = split(f"{mark}{'secret ' * 30}end{mark}", 100)
    assert len(pieces) > 2
    assert all(
        re.fullmatch(f"{re.escape(mark)}[a-z][a-z ]*[a-z]{re.escape(mark)}", p) for p in pieces
    )


def test_a_code_block_is_closed_and_opened_again():
    pieces = split("```\n" + "2 * 3 ||\n" * 30 + "```", 100)
    assert all(re.fullmatch(r"```\n(2 \* 3 \|\|\n)*```", piece) for piece in pieces)


def test_a_lines_style_carries_on_and_a_lone_star_does_not():
    assert all(piece.startswith("-# ") for piece in split("-# " + "small " * 50, 100))
    assert "".join(split("2 * 3 " + "word " * 50, 100)).count("*") == 1


def test_a_mention_is_never_cut():
    assert all(re.fullmatch(r"(<@\d{18}>)+", p) for p in split("<@123456789012345678>" * 20, 100))


@given(st.text("ab 🎲\n*_|`\\<>", max_size=600), st.integers(64, 200))
def test_escaped_text_fits_and_nothing_is_lost_or_unescaped(words, limit):
    safe = escape(words)
    pieces = split(safe, limit)
    assert all(0 < units(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(safe.split())
    assert not any(re.sub(r"\\.", "", piece).endswith("\\") for piece in pieces)


@given(
    st.lists(
        st.sampled_from(
            ["**", "*", "__", "~~", "||", "`", "```", "🎲", "a", " ", "\n", "> ", "-# "]
        ),
        max_size=400,
    )
)
def test_any_markdown_fits_and_keeps_its_letters(tokens):
    pieces = split("".join(tokens), 64)
    assert all(0 < units(piece) <= 64 for piece in pieces)
    assert "".join(pieces).count("a") == tokens.count("a")


def test_a_commands_mention_is_never_broken_at_its_space():
    mention = "</table open:1234567890123456789>"
    for before in range(40, 100):
        assert any(mention in piece for piece in split(f"{'x' * before} {mention} and on", 100))
