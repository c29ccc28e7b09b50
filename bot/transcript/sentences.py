"""Events as plain sentences, in the words of wording.toml. Nothing is added to what they say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any, TypeGuard

from bot.core import events as e
from bot.core.references import Named
from bot.core.text import escape
from bot.transcript.naming import Names, distinct
from bot.transcript.wording import AIMS, FALLS, NUMBERS, OUTCOMES, SENTENCES, VERBS
from rules.clock import in_units
from rules.conditions import FLED, SURRENDERED, is_a_thing, predicate
from rules.names import listed

_BY_NUMBER = re.compile(r"\[(\w*)\|(\w*)\]")
_GOODS = re.compile(r"(?:^|(?<=, )|(?<= and ))([A-Z].*?)(?: ×([\d,]*\d))?(?=, | and |$)")
_PLURAL = re.compile(r"[a-z ]*(?:[^siu ]s|teeth)")
_ALWAYS_TOLD = (
    e.Attacked,
    e.Tried,
    e.Cast,
    e.Hurt,
    e.Healed,
    e.Affected,
    e.Gave,
    e.Took,
    e.Entered,
)
_SHARED = (e.Tried, e.Hurt, e.Healed, e.Affected, e.Moved)  # one sentence can tell several
_SHORTEST_TIME = 600  # seconds that are worth a sentence


class _Cure(e.Cast):
    """A spell that healed its targets."""


class _Blows(e.Attacked):
    """Several hits by one attacker on one target, of which this is the last."""


def is_told(event: e.Event) -> bool:
    """Whether an event has a sentence. A bare number, a step or a turn's start has none."""
    if isinstance(event, _ALWAYS_TOLD):
        return True
    match event:
        case e.Rolled():
            return bool(event.words) and event.success is not None
        case e.Moved():
            return event.how != "walk"
        case e.Acted():
            return bool(event.words.strip())
        case e.Fighting():
            return event.phase != "turn"
        case e.TimePassed():
            return event.seconds >= _SHORTEST_TIME and event.spent != "fighting"
    return False


def is_miss(event: e.Event) -> TypeGuard[e.Attacked]:
    return isinstance(event, e.Attacked) and event.result not in ("hit", "grabbed")


class Teller:
    """It remembers which wordings it has used, so that the next of a kind is different."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._used = Counter[str]()
        self._doing: dict[Named, str] = {}  # each fighter's last deed in their own words
        self._entered = set[Named]()  # since a fight last began or ended, or time passed

    def tell(self, events: Sequence[e.Event], *, gather: bool = True) -> str:
        """A paragraph of markdown. Its misses are gathered where the first of them fell."""
        told = [event for event in events if is_told(event) and self._is_news(event)]
        if len(told) == 1:
            return " ".join(self._sentences(told[0], []))
        told = _falls_last(_once_each(_condensed(told)) if gather else _condensed(told))
        misses = [event for event in told if is_miss(event)] if gather else []
        sentences: list[str] = []
        gathering = len(misses) > 1
        for _key, run in groupby(told, _likeness):
            first, *alike = run
            if not gathering or not is_miss(first):
                sentences += self._sentences(first, alike)
            elif misses:
                sentences.append(self._misses(misses))
                misses = []
        return " ".join(sentences)

    def _is_news(self, event: e.Event) -> bool:
        """What someone goes on doing, turn after turn, is told once. So is an entrance."""
        if isinstance(event, e.Entered):
            known, self._entered = self._entered, self._entered.union(event.cast)
            return known != self._entered
        if isinstance(event, e.Fighting | e.TimePassed):
            self._entered.clear()
        if isinstance(event, e.Fighting):
            self._doing.clear()
        elif isinstance(event, e.Attacked | e.Cast):
            self._doing.pop(event.who, None)
        elif isinstance(event, e.Acted):
            before, self._doing[event.who] = self._doing.get(event.who), event.words
            return before != event.words
        return True

    def _say(self, kind: str, *who: Named, several: bool = False, **parts: str) -> str:
        wordings = SENTENCES[kind]
        wording = wordings[self._used[kind] % len(wordings)]
        self._used[kind] += 1
        several = several or (len(who) > 1 and len(distinct(who)) > 1)
        sentence = _agreed(wording, several).format(who=self._names.of(*who), **parts)
        # A name that its owner writes in lower case stays so.
        opens_with_name = wording.startswith(("{who", "{target", "{attacks"))
        keeps_case = opens_with_name and not sentence.startswith("the ")
        return sentence if keeps_case else sentence[0].upper() + sentence[1:]

    def _sentences(self, event: e.Event, alike: list[Any]) -> Iterator[str]:
        """`alike` are the events after it that differ only in whom they befell."""
        say, named, others = self._say, self._names.of, [each.who for each in alike]
        match event:
            case e.Attacked():
                yield self._blow(event)
            case e.Cast():
                yield from self._spell(event)
            case e.Tried():
                yield self._attempt(event, others)
            case e.Rolled(who, words, success):
                yield self._labelled(who, words, e.outcome_of(bool(success)))
            case e.Acted(who, words):
                yield self._act(who, " ".join(words.split()))
            case e.Moved(who, how):
                yield say(how, who, *others)
            case e.Gave(who, to, what):
                yield say("gave", who, target=named(to), what=self._goods(what))
            case e.Took(cast, what, source):
                origin = f" from {named(source)}" if source else ""
                yield say("took", *cast, what=self._goods(what), source=origin)
            case _:
                yield from self._change(event, others)

    def _change(self, event: e.Event, others: list[Named]) -> Iterator[str]:
        say, named = self._say, self._names.of
        match event:
            case e.Hurt(who, state):
                fall = _fall(state, several=bool(others))
                yield say("fell" if state else "hurt", who, *others, fall=fall)
            case e.Healed(who, by):
                healer = named(by) if by and (others or by != who) else ""
                yield say("healed-by" if healer else "healed", who, *others, target=healer)
            case e.Affected(who, condition, gained) if (
                predicate(condition, ended=True)[:3] != "is "
            ):
                has = predicate(condition, plural=bool(others), ended=not gained)
                yield say("does", who, *others, words=escape(has))
            case e.Affected(who, condition, gained):
                gain = condition if condition in (FLED, SURRENDERED) else "gained"
                gain, loss = ("has", "had") if is_a_thing(condition) else (gain, "lost")
                yield say(gain if gained else loss, who, *others, condition=escape(condition))
            case e.Entered(cast):
                yield say("entered", *cast)
            case e.Fighting(phase):
                yield say(phase)
            case e.TimePassed(seconds, spent, cast):
                time = _duration(seconds)
                if cast and f"{spent}-cast" in SENTENCES:
                    yield say(f"{spent}-cast", *cast, time=time)
                else:
                    yield say(spent, several=time.endswith("s") or " and " in time, time=time)

    def _blow(self, blow: e.Attacked) -> str:
        kind = "hit-again" if isinstance(blow, _Blows) else f"{blow.result}-{blow.manner}"
        weapon = escape(blow.weapon) if blow.manner == "spell" else self._names.thing(blow.weapon)
        pronoun = "which" if blow.state in ("broken", "destroyed", "wiped out") else "who"
        return self._say(
            kind if kind in SENTENCES else blow.result,
            blow.who,
            several=bool(_PLURAL.fullmatch(weapon)) and " of " not in weapon,
            target=self._names.of(blow.target),
            weapon=weapon if weapon not in ("", "unarmed") else "blow",
            fall=f", {pronoun} {_fall(blow.state)}" if blow.state else "",
        )

    def _misses(self, misses: list[e.Attacked]) -> str:
        named = self._names.of
        attackers: dict[Named, list[Named]] = {}
        for miss in misses:
            attackers.setdefault(miss.target, []).append(miss.who)
        (target, who), *rest = [(target, distinct(who)) for target, who in attackers.items()]
        if not rest:
            return self._say("ganged" if who[1:] else "persisted", *who, target=named(target))
        in_melee = all(miss.manner in ("struck", "unarmed", "countered") for miss in misses)
        if in_melee and rest == [(who[0], [target])] and not who[1:]:
            return self._say("traded", *who, target=named(target))
        if rest[1:]:
            return self._say("melee", *distinct(miss.who for miss in misses))
        ((other, others),) = rest
        go = "go" if who[1:] else "goes"
        attacks = f"{named(*who)} {go} for {named(target)}, and {named(*others)} for {named(other)}"
        return self._say("crossed", attacks=attacks)

    def _spell(self, cast: e.Cast) -> Iterator[str]:
        targets = [target for target in cast.targets if target != cast.who]
        spell = f"the {self._names.thing(cast.spell)}" if cast.item else escape(cast.spell)
        named = self._names.of(*targets)
        kind = "cast" + "-failed" * (not cast.success) + "-item" * cast.item
        if isinstance(cast, _Cure):
            kind = "cast-healed"
        elif kind == "cast" and targets and list(cast.resisted_by) == targets:
            kind = "cast-resisted"
        on = named and f" on {named}"
        yield self._say(kind, cast.who, several=bool(targets[1:]), spell=spell, on=on, target=named)
        if cast.resisted_by and kind != "cast-resisted":
            yield self._say("resisted", *cast.resisted_by)

    def _attempt(self, tried: e.Tried, others: list[Named]) -> str:
        who, outcome = [tried.who, *others], OUTCOMES.get(tried.outcome.casefold())
        rival = tried.against if tried.against != tried.who else None
        target = self._names.of(rival) if rival else ""
        key = tried.what.casefold() if tried.aim == "check" else f"{tried.aim}!"
        aim = AIMS.get(key, ("", ""))[bool(rival)].format(target=target)
        if outcome and aim and aim.lower() not in ("notice", "know"):
            return self._say(f"aim-{outcome}", *who, aim=aim)
        kinds = (f"{aim.lower()}-{outcome}", f"contest-{outcome}" * bool(rival), f"test-{outcome}")
        kind = next((kind for kind in kinds if kind in SENTENCES), "test")
        what = escape(tried.what if tried.what.isupper() else tried.what.lower()) or "luck"
        return self._say(kind, *who, target=target, what=what, outcome=escape(tried.outcome))

    def _labelled(self, who: Named, label: str, outcome: str) -> str:
        if label.casefold() in AIMS:
            return self._attempt(e.Tried(who, label, outcome), [])
        if aim := _infinitive(label):
            return self._say(f"aim-{outcome}", who, aim=aim)
        return self._say(f"label-{outcome}", who, what=escape(label))

    def _act(self, who: Named, words: str) -> str:
        if aim := _infinitive(words):
            return self._say("sets-out", who, words=aim)
        if re.match(r"[a-z]+[^\Wsiu]s\b", words):  # it already reads as “Pell climbs the post”
            return self._say("does", who, words=escape(words.rstrip(".!")))
        return self._say("acts", who, words=escape(words))

    def _goods(self, what: str) -> str:
        """`Rope and Torch ×3` as `the rope and torch (3)`."""

        def worded(found: re.Match[str]) -> str:
            thing = self._names.thing(found[1])
            if found[2] or re.match(r"[A-Z]\w+['’]s ", thing):
                return thing + f" ({found[2]})" * bool(found[2])
            return f"the {re.sub('^[Tt]he ', '', thing)}"

        return _GOODS.sub(worded, what) if escape(what) == what else escape(what)


def _condensed(events: list[e.Event]) -> list[e.Event]:
    """An event that only completes the one before it is told with it."""
    told: list[e.Event] = []
    for event in events:
        match told[-1] if told else None, event:
            case e.Cast(who, spell, True), e.Attacked(manner="spell") if who == event.who:
                told[-1] = event
            case e.Cast(who, spell, True, [target]), e.Hurt() if target == event.who:
                told[-1] = e.Attacked(who, target, spell, "hit", "spell", event.state)
            case e.Attacked(target=fallen) as blow, e.Hurt(who, "") if blow.state and who == fallen:
                pass
            case e.Tried(aim="treat", against=patient), e.Healed() if patient == event.who:
                pass
            case e.Cast(who, spell, True, _, item) as cast, e.Healed() if (
                who == event.by != event.who
            ):
                cured = cast.targets if isinstance(cast, _Cure) else ()
                told[-1] = _Cure(who, spell, True, [*cured, event.who], item)
            case e.TimePassed(seconds) as last, e.TimePassed() if last.spent == event.spent:
                alike = last.cast == event.cast
                told[-1:] = (
                    [replace(event, seconds=seconds + event.seconds)] if alike else [last, event]
                )
            case _:
                told.append(event)
    return told


def _once_each(events: list[e.Event]) -> list[e.Event]:
    """Someone's hits on one target are one sentence, which leaves out their misses of it."""
    hits: dict[tuple[Named, Named], list[e.Attacked]] = {}
    for event in events:
        if isinstance(event, e.Attacked) and event.result == "hit" and event.manner != "spell":
            hits.setdefault((event.who, event.target), []).append(event)
    told: list[e.Event] = []
    for event in events:
        alike = hits.get((event.who, event.target), []) if isinstance(event, e.Attacked) else []
        if (
            not alike
            or not (is_miss(event) or event in alike)
            or (not is_miss(event) and len(alike) == 1)
        ):
            told.append(event)
        elif event is alike[-1]:
            state = next((hit.state for hit in reversed(alike) if hit.state), "")
            told.append(_Blows(**vars(replace(alike[-1], state=state))))
    return told


def _falls_last(events: list[e.Event]) -> list[e.Event]:
    """Where all act at once, someone's last deed is told before the blow that felled them."""
    told: list[e.Event] = []
    falls: dict[Named, e.Attacked] = {}
    for event in events:
        told.append(event)
        if isinstance(event, e.Attacked | e.Cast | e.Acted) and event.who in falls:
            told.remove(falls[event.who])
            told.append(falls[event.who])
        if isinstance(event, e.Attacked) and event.state:
            falls[event.target] = event
        elif isinstance(event, e.Healed | _Cure):
            falls.clear()
    return told


def _likeness(event: e.Event) -> object:
    if isinstance(event, _SHARED):
        return type(event), *list(vars(event).values())[1:]
    return object()


@cache
def _agreed(wording: str, several: bool) -> str:
    return _BY_NUMBER.sub(lambda found: found[1 + several], wording)


def _fall(state: str, *, several: bool = False) -> str:
    known = FALLS.get(state)
    return _agreed(known, several) if known else f"{'are' if several else 'is'} {escape(state)}"


def _infinitive(words: str) -> str:
    """What can follow “tries to”, if these words can."""
    words = (words[:1].lower() + words[1:]).rstrip(".!")
    first, _, rest = words.partition(" ")
    return escape(rest if first == "to" else words if first in VERBS else "")


def _duration(seconds: int) -> str:
    """`two days and an hour`: the two largest units."""
    parts = []
    for unit, amount in in_units(seconds - seconds % 60).items():
        if amount == 1:
            parts.append(f"{'an' if unit == 'hour' else 'a'} {unit}")
        else:
            parts.append(f"{NUMBERS[amount - 1] if amount <= len(NUMBERS) else amount} {unit}s")
    return listed(parts[:2])
