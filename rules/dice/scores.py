"""Reading the names of a character's scores inside a roll, as in `d10 + @Missile Weapons`."""

import re
from collections.abc import Mapping

from rules.dice.scanner import Scanner, notation, plain_form
from rules.dice.tree import Score
from rules.names import MAX_NAME, fold, pick
from rules.refusal import Unclear
from rules.short_forms import WORD_END, other_forms

WORD = notation(r"[^\W0-9][\w'’]*")

# A full name needs no @, so that the 3d6 book's “3d6 under Agility - 3” can be typed as it stands.
_SCORE_HINT = re.compile(
    r"[@{]|(?:under|vs|versus|[<>=≤≥]).*[^\W\d]{2}|(?:^|[-+*/(])\s*[^\W\d]{2}", re.DOTALL
)


def may_name_a_score(typed: str) -> bool:
    """Whether a roll needs the roller's scores. Most rolls are spared fetching a sheet."""
    return _SCORE_HINT.search(plain_form(typed)) is not None


class ScoreReader:
    def __init__(self, scanner: Scanner, scores: Mapping[str, int]) -> None:
        self._scanner = scanner
        self._scores = scores
        self.names = {fold(name): name for name in scores} if scores else {}

    def in_full(self) -> tuple[str, int] | None:
        """The longest name that is written out at the cursor, and where it ends."""
        if not self.names:
            return None
        start = self._scanner.position
        ahead = self._scanner.text[start : start + MAX_NAME + 1]
        for end in reversed([found.end() for found in WORD_END.finditer(ahead)]):
            for typed in (ahead[:end], ahead[:end].replace("_", " ")):
                for form in (fold(typed), *other_forms(typed)):
                    if name := self.names.get(form):
                        return name, start + end
        return None

    def take_in_full(self) -> Score | None:
        if found := self.in_full():
            name, self._scanner.position = found
            return Score(name, self._scores[name])
        return None

    def take_after(self, at: re.Match[str]) -> Score:
        """The score named after an @, where the beginning of a name is enough."""
        scanner = self._scanner
        if score := self.take_in_full():
            return score
        word = scanner.take(WORD)
        if word is None:
            raise scanner.fault("Put a score's name after @, as in d10 + @Strength.", *at.span())
        if not self._scores:
            message = "A score comes from your character, and you are not playing one here."
            raise scanner.fault(f"{message} Type the number instead.", at.start(), word.end())
        typed = scanner.text[word.start() : word.end()].replace("_", " ")
        try:
            name = pick(typed, self._scores, "score", "The sheet lists their names.")
        except Unclear as unclear:
            readings = (scanner.reading(*word.span(), n, f"for {n}") for n in unclear.candidates)
            raise scanner.fault(
                "Which score is that?", *word.span(), *readings, advice=str(unclear)
            ) from None
        return Score(name, self._scores[name])
