"""Several options' worth of text in one option's box: `/magic cast Sleep on Guard`.

A command reads its own text first. Only what it would refuse, or would take for a new name, is
spread over its other options, and then every word must find a place.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any

from bot.core import completion, invocation, roster, running
from bot.core.call import Call
from bot.core.context import Context
from bot.core.option_words import (
    FIGURE,
    OTHER_WORDS,
    Reader,
    Reading,
    addressed,
    options_called,
    vocabulary,
)
from bot.core.options import Parameter, lead_of
from bot.core.references import unmarked
from bot.core.refusals import LOOSE, Ways
from bot.core.rehearsal import rehearse
from bot.core.reply import Suggestion, Tone, as_suggestions
from bot.core.request import File
from bot.core.text import escape, lines
from rules.names import MAX_TYPED, exact, fold, resembling, singular
from rules.refusal import Impossible, MissingOption, Misspelt, Refusal, Unclear

_MOST_WORDS, _MOST_READINGS, _MOST_ORDERS = 24, 5, 8
_NEXT_ORDER = re.compile(r"(?:[,;]| and|, and) ")
_UNLIKE_NAMES = ("who", "session", "visibility", "offstage", "gear", "scores")
_QUOTES = ('"', "“", "„", "'", "‘")
_NAMED = re.compile(r"(?<!\S)([a-z_]{2,20}):(?=[^\s/])")
_NAMED_LAST = re.compile(r"(?<!\S)(as|who):[^\s/:]+(?: [^\s:]+){0,2}$")  # after a speech


class Fate(Enum):
    DONE = auto()
    TAKEN_WHOLE = auto()  # done, with the text as one name
    UNDERSTOOD = auto()  # but the rules forbid it, or it asks about a part
    OFFERED = auto()  # refused, with a button for what it makes of the text
    UNFINISHED = auto()  # it needs another option
    REFUSED = auto()
    UNTRIED = auto()  # it waits on something, so it cannot be tried


async def read(ctx: Context, call: Call, *, parsed: bool) -> Call:
    """The one call that is meant. If several may be, they are offered.

    A line that we have `parsed` could use quotes, so any name in it is taken as it stands.
    """
    quoted = is_quoted(call)
    call = await completion.as_meant(ctx, call if parsed else _with_names_read(ctx, call))
    if quoted:
        return call
    return await _spread(ctx, call if parsed else await _plainly(ctx, call), parsed=parsed)


async def several(ctx: Context, call: Call) -> list[Call]:
    """The orders in `Wren 2, Tom 3`, if each would run alone, and none leans on another's name."""
    parameters = _parameters(ctx, call)
    lead = lead_of(parameters)
    typed = str(call.options.get(lead.name, "")) if lead and lead.in_turn else ""
    orders = _NEXT_ORDER.split(typed) if len(typed) <= MAX_TYPED else []
    if not (lead and 1 < len(orders) <= _MOST_ORDERS and all(" " in each for each in orders)):
        return []
    people = {it for name in roster.at_hand(ctx) for it in fold(name).split() if it.isalpha()}
    named = {
        any(singular(word) in people or word in people for word in fold(each).split())
        for each in orders
    }
    if named != {True} and (True in named or not all(re.search(r"\d", it) for it in orders)):
        return []
    shared = {  # a required option can only repeat a part of the text
        name: value
        for name, value in call.options.items()
        if name in parameters and not (parameters[name].required and str(value) in typed)
    }
    with suppress(Refusal):
        if await _tried(ctx, await read(ctx, call, parsed=False), "") is Fate.DONE:
            return []  # it is an ordinary list
    try:
        alone = (Call(call.name, shared | {lead.name: each}) for each in orders)
        calls = [await read(ctx, each, parsed=False) for each in alone]
    except Refusal:
        return []
    return calls if all([await _tried(ctx, each, "") is Fate.DONE for each in calls]) else []


def is_quoted(call: Call) -> bool:
    return any(isinstance(it, str) and it.startswith(_QUOTES) for it in call.options.values())


async def _plainly(ctx: Context, call: Call) -> Call:
    lead = lead_of(_parameters(ctx, call))
    typed = call.options.get(lead.name) if lead else None
    if not (lead and (reads := lead.reads) and isinstance(typed, str) and " " in typed):
        return call
    if typed == lead.bare_value or fold(typed) in await _values(ctx, call, lead):
        return call
    _, meant = await running.run(ctx.afresh(), lambda it: reads(it, typed, call.options))
    return Call(call.name, {**call.options, **meant})


def _with_names_read(ctx: Context, call: Call) -> Call:
    """Discord's client leaves `as:Rusk` in the text, unless an empty option has just that name."""
    for box, text in call.options.items():
        if not (isinstance(text, str) and _NAMED.search(text)) or text[0] in _QUOTES:
            continue
        parameters = _parameters(ctx, call)
        free = [name for name in parameters if name == box or name not in call.options]
        last = _NAMED_LAST.search(text)
        at_an_end = _NAMED.match(text) or (last and options_called(last[1], free))
        if box not in parameters or (parameters[box].verbatim and not at_an_end):
            continue
        first, *parts = _NAMED.split(text)
        options, into, slips = {box: first}, box, []
        for word, value in zip(parts[::2], parts[1::2], strict=True):
            names = options_called(word, free)
            if not names and len(word) > 4 and (names := resembling(word, free)):
                slips.append(word)
            into = names[0] if names else into
            options[into] = options.get(into, "") + (value if names else f"{word}:{value}")
        read = {name: value.strip() for name, value in options.items()}
        meant = Call(call.name, {**call.options, **read})
        if slips:
            ways = {_label(read): meant, "As typed": call}
            raise _question(f"There is no “{slips[0]}” option. Which did you mean?", call, ways)
        call = meant
    return call


async def _spread(ctx: Context, call: Call, *, parsed: bool) -> Call:
    lead, readings = await _readings(ctx, call)
    if lead is None or not readings:
        return call
    typed = str(call.options[lead.name])
    rest = {name: value for name, value in call.options.items() if name != lead.name}
    as_typed = await _tried(ctx, call, typed)
    repeated = [it for it in readings if it.options.keys() & rest.keys()]
    if as_typed is Fate.UNTRIED and readings[0].unlisted:
        as_typed = Fate.TAKEN_WHOLE
    if as_typed is Fate.TAKEN_WHOLE and not parsed:
        readings = repeated or [it for it in readings if not rest and _stands_out(it, lead, typed)]
    elif as_typed is Fate.OFFERED:
        readings, as_typed = [it for it in readings if not it.unlisted], Fate.REFUSED
    elif as_typed not in (Fate.REFUSED, Fate.UNFINISHED, Fate.UNTRIED):
        return call
    ways, doubtful = {}, False
    for reading in readings:
        meant = Call(call.name, rest | reading.options)
        fate = await _tried(ctx, meant, "")
        name = fold(str(reading.options.get(lead.name, "")))
        unlisted = reading.unlisted and name not in await _values(ctx, meant, lead)
        # The only likely reading is run even if it is refused, since that refusal says most.
        likely = len(readings) == 1 and (repeated or not unlisted)
        no_better = fate is Fate.UNFINISHED and as_typed is Fate.UNFINISHED
        if fate in (Fate.REFUSED, Fate.OFFERED) and not likely:
            continue
        if no_better and (parsed or not _stands_out(reading, lead, typed)):
            continue
        ways[_label(reading.options)] = meant
        doubtful |= unlisted and (
            no_better or as_typed is Fate.TAKEN_WHOLE or _may_be_one_name(reading, lead, typed)
        )
    if len(ways) < 2 and (repeated or not doubtful):
        return next(iter(ways.values()), call)
    if not parsed:  # an answer settles how the words are spread, and no other doubt
        ways = {label: Call(it.name, {**it.options, LOOSE: True}) for label, it in ways.items()}
    if as_typed is not Fate.REFUSED:
        ways["As typed"] = call
    raise _question(f"How should I read “{typed}”?", call, ways)


def _question(ask: str, call: Call, ways: Mapping[str, Call]) -> Refusal:
    if any(isinstance(value, File) for value in call.options.values()):  # no button can hold it
        return Refusal(f"{ask} Send it again with each part in its own option, or in quotes.")
    return Ways(ask, ways)


def _may_be_one_name(reading: Reading, lead: Parameter, typed: str) -> bool:
    """`Old Guard` or `Guard 2` may be a new name, though there is a Guard. `Guard 2d6` is not."""
    name = fold(str(reading.options.get(lead.name, "")))
    wordy, comes_first = name.partition(" ")[0].isalpha(), fold(typed).startswith(name)
    if "who" in reading.options:
        return wordy and (lead.open_ended or comes_first)
    return lead.open_ended and (wordy or not comes_first)


def _stands_out(reading: Reading, lead: Parameter, typed: str) -> bool:
    """A new name may hold any word, so only what is unlikely in one is asked about."""
    return "damage" in reading.options or all(
        name in (lead.name, *_UNLIKE_NAMES)
        or (name == "quantity" and not reading.unlisted)
        or (value is True and lead.open_ended)
        or (str(value).isdecimal() and (f" {name} {value}" in typed or f"{value}%" in typed))
        for name, value in reading.options.items()
    )


async def suggestions(ctx: Context, call: Call, option: str) -> list[Suggestion]:
    """For a second required option, what the first one's text holds for it."""
    parameter = _parameters(ctx, call).get(option)
    if parameter is None or not parameter.required or call.options.get(option):
        return []
    _, readings = await _readings(ctx, call)
    held = (str(it.options[option]) for it in readings if option in it.options)
    return as_suggestions(dict.fromkeys(held))


async def _readings(ctx: Context, call: Call) -> tuple[Parameter | None, list[Reading]]:
    parameters = _parameters(ctx, call)
    lead = lead_of(parameters)
    typed = call.options.get(lead.name) if lead else None
    if not (lead and isinstance(typed, str)):
        return None, []
    if lead.verbatim:
        return lead, await _with_speaker(ctx, call, lead, typed)
    words = typed.split() if len(typed) <= MAX_TYPED else []
    if not 0 < len(words) <= _MOST_WORDS or typed in (lead.bare_value, *lead.choices):
        return None, []
    alone = len(words) == 1 and (lead.required or lead.open_ended)
    if alone or (lead.name == "dice" and FIGURE.fullmatch(words[0])):
        return None, []  # the commonest cases, so nothing is looked up for them
    if lead.required and exact(typed, roster.at_hand(ctx)):
        return None, []
    known = {lead.name: await _values(ctx, call, lead)}
    if fold(typed) in known[lead.name] and not lead.choices:
        return None, []
    # A required option cannot be sent empty, so it may repeat what was typed for it in the first.
    given = {name: str(value) for name, value in call.options.items() if name != lead.name}
    free = [
        each
        for name, each in parameters.items()
        if name != "force" and each.kind in (str, int, float, bool)
        if not given.get(name) or (each.required and _repeats(given[name], typed))
    ]
    for each in (each for each in free if each is not lead):
        known[each.name] = await _values(ctx, Call(call.name, given), each)
    found = Reader(lead, free, known, words).readings()
    agreeing = (
        it for it in found if all(given.get(k) in (None, "", v) for k, v in it.options.items())
    )
    return lead, list(agreeing)[:_MOST_READINGS]


def _repeats(value: str, typed: str) -> bool:
    return any(f" {words} " in f" {typed} " for words in (value, *OTHER_WORDS.get(value, ())))


async def _with_speaker(ctx: Context, call: Call, lead: Parameter, typed: str) -> list[Reading]:
    """Prose is never split, except from a name and a colon at its start."""
    parameters = _parameters(ctx, call)
    option = parameters.get("who") or parameters.get("to")
    if option and len(call.options) == 1 and (split := addressed(typed)):
        name = (await _values(ctx, call, option)).get(fold(split[0]))
        # A GM may be addressing a player's character, but an NPC's name is the speaker's.
        speaks = option.name == "who" and any(npc.name == name for npc in roster.npcs(ctx))
        reading = Reading({option.name: name or "", lead.name: split[1]}, unlisted=not speaks)
        return [reading] if name else []
    return []


async def _values(ctx: Context, call: Call, option: Parameter) -> dict[str, str]:
    if not (option.complete or option.choices):
        return {}
    given = {name: value for name, value in call.options.items() if name != option.name}
    offers = await completion.offers(ctx, Call(call.name, given), option, "")
    return vocabulary([offer.value for offer in as_suggestions(offers)])


async def _tried(ctx: Context, call: Call, typed: str) -> Fate:
    try:
        _, reply = await running.run(ctx.afresh(), partial(rehearse, call))
    except MissingOption as refusal:
        asks_about_it = refusal.option in call.options
        return Fate.UNDERSTOOD if asks_about_it else Fate.UNFINISHED
    except Impossible as refusal:
        return Fate.REFUSED if typed and fold(typed) in fold(str(refusal)) else Fate.UNDERSTOOD
    except Unclear as refusal:
        # A name in a list may run on into another option: `Wren, Tom 2d6`.
        runs_on = " " in refusal.typed and fold(refusal.typed) in re.split(", | and ", fold(typed))
        whole = runs_on or fold(refusal.typed) == fold(typed)
        return Fate.UNDERSTOOD if typed and not whole else Fate.REFUSED
    except Misspelt as refusal:
        likeliest = fold(next(iter(refusal.corrections.values()), ""))
        loses_words = fold(refusal.typed) == fold(typed) and likeliest in fold(typed)
        return Fate.UNDERSTOOD if typed and likeliest and not loses_words else Fate.REFUSED
    except Refusal as refusal:
        return Fate.UNDERSTOOD if isinstance(refusal, Ways) else Fate.REFUSED
    if reply is None:
        return Fate.UNTRIED
    if not reply.ok:
        offers = any(button.tone is Tone.MAIN for button in reply.buttons)
        return Fate.OFFERED if offers else Fate.REFUSED
    if typed.endswith((" secret", " blind")) and not reply.private:
        return Fate.TAKEN_WHOLE
    said = unmarked(lines(reply.text, reply.card.body if reply.card else None).full)
    return Fate.TAKEN_WHOLE if typed and fold(escape(typed)) in fold(said) else Fate.DONE


def _label(options: Mapping[str, Any]) -> str:
    return ", ".join(
        name if value is True else f"{name}: {value}" for name, value in options.items() if value
    )


def _parameters(ctx: Context, call: Call) -> Mapping[str, Parameter]:
    with suppress(Refusal):
        return invocation.version_for(ctx, call).parameters
    return {}
