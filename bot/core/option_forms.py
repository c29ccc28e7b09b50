"""A form in place of a long list of options, made from the command's own declaration.

A form has room for five blanks. The first few options get one each, as a menu where their values
are known. The yes-or-no options share a menu, and the rest a box that takes `name:value`.
"""

import re
from functools import lru_cache
from typing import Any

from bot.core import completion, invocation, roster
from bot.core.call import Call, Link
from bot.core.command import DECLARED
from bot.core.context import Context
from bot.core.invocation import FLAGS, MORE
from bot.core.option_words import DICE, vocabulary
from bot.core.options import Parameter
from bot.core.reply import MENU_LENGTH, MOST_BLANKS, Blank, Form, Suggestion, as_suggestions
from rules import new_names
from rules.names import fold, matching, starting_with
from rules.refusal import NotAName, Refusal

_NO_FIGURES = ("who", "force")


class OpenForm(Link, to="options-form"):
    command: str
    given: dict[str, Any]


@lru_cache(maxsize=512)
def has_form(command: str) -> bool:
    versions = DECLARED.get(command, {}).values()
    return any(option.opens_form for spec in versions for option in spec.parameters.values())


async def in_place_of(ctx: Context, call: Call) -> Call:
    """The call that opens a form, if `call` gives nothing but a name that is on no list."""
    given = call.options.keys() - _NO_FIGURES
    try:
        parameters = invocation.version_for(ctx, call).parameters if len(given) == 1 else {}
    except Refusal:
        return call
    naming = next((p for p in parameters.values() if p.opens_form and p.name in given), None)
    if naming is None:
        return call
    meant = await completion.as_meant(ctx, call)
    typed = str(meant.options[naming.name])
    has_figures = any(re.search(rf" {name}[ :][-+]?\d", typed) for name in parameters)
    if has_figures or ("damage" in parameters and DICE.search(typed)):
        return call
    if meant == call:  # so it was not in quotes
        meant = call = _with_owner(ctx, call, naming.name)
    typed = str(meant.options[naming.name])
    listed = [offer.value for offer in await _offered(ctx, meant, naming, typed)]
    if matching(typed, listed) or starting_with(typed, listed):
        return call
    return OpenForm(command=call.name, given=dict(meant.options)).call()


def _with_owner(ctx: Context, call: Call, option: str) -> Call:
    """`Sleep for Rusk` or `Rusk sleep`, where a GM has yet to say whose it is."""
    typed = str(call.options[option])
    if "who" in call.options or not ctx.is_gm:
        return call
    people = vocabulary(list(roster.at_hand(ctx)))
    name, _, whom = typed.rpartition(" for ")
    first, _, rest = typed.partition(" ")
    if not (name and fold(whom) in people) and first.istitle() and rest.islower():
        name, whom = rest, first
    owner = people.get(fold(whom)) if name else None
    return Call(call.name, {**call.options, option: name, "who": owner}) if owner else call


async def form_for(ctx: Context, command: str, given: dict[str, Any]) -> Form:
    spec = invocation.version_for(ctx, call := Call(command, given))
    invocation.prepare(ctx, call)  # so that nobody fills in a form that could only be refused
    left = [p for p in spec.parameters.values() if p.name not in (*call.options, *_NO_FIGURES)]
    flags = [option for option in left if option.kind is bool]
    figures = [option for option in left if option.kind is not bool]
    named = next(option for option in spec.parameters.values() if option.opens_form)
    name, blanks = str(call.options[named.name]), []
    try:
        new_names.check(name, new_names.DESIGN, [pc.folded for pc in roster.party_tags(ctx)])
    except NotAName as doubt:
        label = "Its name alone; give the rest below"
        blanks.append(Blank(named.name, label, next(iter(doubt.candidates), name)))
    room = MOST_BLANKS - bool(flags) - len(blanks)
    rest = figures[room - 1 :] if len(figures) > room else []
    blanks += [await _blank(ctx, call, option) for option in figures if option not in rest]
    if flags:
        choices = [Suggestion(f"{flag.title}: {flag.description}", flag.name) for flag in flags]
        blanks.append(Blank(FLAGS, "Is it", required=False, choices=choices, most=len(flags)))
    if rest:
        hint = " ".join(f"{option.name}:…" for option in rest)
        blanks.append(
            Blank(MORE, "Anything else, as name:value", hint=hint, required=False, long=True)
        )
    return Form(name, call, blanks)


async def _blank(ctx: Context, call: Call, option: Parameter) -> Blank:
    offers = [] if option.open_ended else await _offered(ctx, call, option, "")
    least, most, longest = option.bounds
    if option.kind is int and least is not None and most is not None and most - least < MENU_LENGTH:
        offers = [Suggestion(str(n), str(n)) for n in range(int(least), int(most) + 1)]
    return Blank(
        option.name,
        option.title,
        hint=option.description,
        required=False,
        longest=longest,
        choices=offers if len(offers) <= MENU_LENGTH else (),
    )


async def _offered(ctx: Context, call: Call, option: Parameter, typed: str) -> list[Suggestion]:
    return as_suggestions(await completion.offers(ctx, call, option, typed))
