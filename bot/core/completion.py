"""Autocomplete: what is offered for half an option, and reading what the client sends back."""

import re
from inspect import isawaitable
from typing import Any

from bot.core import invocation, running
from bot.core.call import Call
from bot.core.context import Context
from bot.core.options import LONGEST_SUGGESTION, NOTE, Parameter
from bot.core.reply import Suggestion
from rules.names import fold, starting_with, suggest
from rules.refusal import Refusal

MAX_SUGGESTIONS = 25

_ENCLOSED = re.compile(r"""["“„]([^"“”„]+)["”“]|['‘]([^'‘’]+)['’]""")


async def suggestions(ctx: Context, call: Call, option: str) -> list[Suggestion]:
    """In an order that suits Enter, which takes the first."""
    parameter = _parameter(ctx, call, option)
    if parameter is None:
        return []
    typed = str(call.options.get(option, "")).strip()
    offered = await offers(ctx, call, parameter, typed)
    names = suggest(typed, (offer for offer in offered if isinstance(offer, str)))
    ready = [offer for offer in offered if isinstance(offer, Suggestion)]
    ready += [Suggestion(name, name) for name in names]
    # Enter must not take a near miss that has lost a word, which may be meant for another option.
    shorter = bool(names) and loses_a_word(typed, names[0])
    as_typed = parameter.open_ended or shorter or not (parameter.complete or parameter.choices)
    listed = any(fold(s.value) == fold(typed) for s in ready)
    guessed = names[1:] and not starting_with(typed, names)  # as Guard 1 would be for “guards”
    if not (listed or as_typed) and (guessed or _is_shared(typed, ready)):
        ready.insert(0, Suggestion(typed, typed))  # so that the command asks which
    elif typed and as_typed and not listed:
        if len(typed) > LONGEST_SUGGESTION:
            return []  # it cannot be offered back, and Enter would put a near miss in its place
        # A whole word is not taken for the start of a longer one, as torc would be for Torches.
        whole = [offer for offer in ready if fold(typed) in fold(offer.value).split()]
        likely = [] if _is_shared(typed, ready) else whole or ready
        begun = [offer for offer in likely if fold(offer.value).startswith(fold(typed))]
        ready = [*begun[: MAX_SUGGESTIONS - 1], Suggestion(typed, typed), *ready]
    elif typed:
        ready.sort(key=lambda offer: (offer.value != typed, fold(offer.value) != fold(typed)))
    elif (bare := parameter.bare_value) and all(offer.value != bare for offer in ready):
        ready.insert(0, Suggestion(bare, bare))
    return list(dict.fromkeys(ready))[:MAX_SUGGESTIONS]


def _is_shared(typed: str, offers: list[Suggestion]) -> bool:
    """Whether it is a word of several names, as a surname is, or Guard of Guard 1 and Guard 2."""
    return sum(f" {fold(typed)} " in f" {fold(offer.value)} " for offer in offers) > 1


def with_quotes_kept(offered: list[Suggestion], typed: str) -> list[Suggestion]:
    """Quotes keep a name whole, so Enter must not take them off."""
    quoted = _ENCLOSED.fullmatch(typed) and len(typed) <= LONGEST_SUGGESTION
    return [
        Suggestion(typed, typed) if quoted and it.value == typed[1:-1] else it for it in offered
    ]


def loses_a_word(typed: str, name: str) -> bool:
    """Whether more than a slip sets the two apart, as it does `ogre +2` and `The Ogre`."""
    words, kept = typed.split(), name.split()
    lost = (word for word in words if not suggest(word, kept))
    return len(kept) < len(words) or (len(words) > 1 and any(lost))


async def as_meant(ctx: Context, call: Call) -> Call:
    """A typed call without enclosing quotes, and with a value for each suggestion's label.

    Discord's client sends the label if the line was pasted, or edited after the choice.
    """
    meant = dict(call.options)
    for name, value in call.options.items():
        if not isinstance(value, str) or not (" " in value or _ENCLOSED.match(value)):
            continue
        parameter = _parameter(ctx, Call(call.name, meant), name)
        if parameter is None or parameter.verbatim:
            continue
        text = value.strip()
        if enclosed := _ENCLOSED.fullmatch(text):
            text = meant[name] = enclosed[1] or enclosed[2]
        if parameter.complete and (NOTE in text or (" " in text and not parameter.open_ended)):
            meant[name] = await _unlabelled(ctx, Call(call.name, meant), parameter, text)
    return Call(call.name, meant)


async def _unlabelled(ctx: Context, call: Call, parameter: Parameter, text: str) -> str:
    head = text.partition(NOTE)[0]
    if len(head) > LONGEST_SUGGESTION:
        return text
    for typed in dict.fromkeys((head, head.rpartition(" ")[2], "")):  # whichever offered it
        offered = await offers(ctx, call, parameter, typed)
        if any(isinstance(offer, str) for offer in offered):
            break  # names, which are their own labels
        labelled = [s for s in offered if isinstance(s, Suggestion) and s.label != s.value]
        for label, value in sorted(labelled, key=lambda offer: -len(offer.label)):
            rest = text.removeprefix(label)
            if text.startswith(label) and not rest[:1].isalnum():
                return value + rest
            if text.endswith("…") and label.startswith(text[:-1]):
                return value
        if NOTE in text and any(value == head for _label, value in labelled):
            return head  # the note is out of date, as when a price has changed
    return text


def _parameter(ctx: Context, call: Call, option: str) -> Parameter | None:
    try:
        return invocation.version_for(ctx, call).parameters.get(option)
    except Refusal:
        return None


async def offers(
    ctx: Context, call: Call, parameter: Parameter, typed: str
) -> list[str | Suggestion]:
    try:
        invocation.authorise(ctx, invocation.version_for(ctx, call))
        offered: Any = parameter.choices
        if complete := parameter.complete:
            _, offered = await running.run(ctx, lambda ctx: complete(ctx, typed, call.options))
        return list(await offered if isawaitable(offered) else offered)
    except Refusal:
        return []
