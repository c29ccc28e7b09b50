"""A refusal as a private reply, with a button for each way to put it right."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

from bot.core import invocation, next_steps
from bot.core.call import Action, Call
from bot.core.command import DECLARED, GROUPS, Spec
from bot.core.context import Context
from bot.core.options import lead_of
from bot.core.reply import Button, Reply, Tone
from bot.core.retyping import Retype, can_retype
from bot.core.text import Text, block, lines, text
from rules.names import MAX_TYPED, fold
from rules.new_names import SECRECY
from rules.refusal import Impossible, MissingOption, Misspelt, NotAName, Refusal, Unclear, Unknown

LOOSE = "_loose"  # in a button that settles one doubt about a loose request, and no other
_SISTERS = dict.fromkeys(("remove", "delete", "clear", "use", "lose", "eat"), ("drop", "remove"))
_PHONE_COLUMNS = 26  # and an ellipsis at either end
_MOST_CHOICES = 15
_LIKE_A_COMMAND = re.compile(r"(?<!\w)/[a-z]")
# Not with options after it, which a bare button would leave out.
_NAMED_ALONE = re.compile(r"(?<!\w)/([a-z]++)(?: ([a-z-]++))?+(?!:| [a-z_]+:)")


@dataclass(eq=False)
class Ways(Refusal):
    """A refusal with the likely next steps, by their labels."""

    message: str
    ways: Mapping[str, Action | Call]


def refused(message: str) -> Reply:
    return Reply(text(message), private=True, ok=False, names_commands=True)


def answer(ctx: Context, refusal: Refusal, call: Call | None) -> Reply:
    reply = refused(str(refusal))
    if isinstance(refusal, Misspelt):
        reply.text = lines(reply.text, _marked(refusal))
    if call and any(_LIKE_A_COMMAND.search(v) for v in call.options.values() if isinstance(v, str)):
        reply.names_commands = False  # the message may repeat what was typed
    if isinstance(refusal, Ways):
        ways = islice(refusal.ways.items(), _MOST_CHOICES)
        reply.buttons = [Button(label, action, once=True) for label, action in ways]
    elif call and all(isinstance(v, str | int | float) for v in call.options.values()):
        meant = Call(call.name, refusal.restated or call.options)
        still = Call(call.name, {**meant.options, LOOSE: True}) if ctx.request.loose else meant
        reply.buttons = _remedies(ctx, refusal, still)
        if isinstance(refusal, NotAName):
            reply.buttons = _other_meanings(ctx, refusal, meant, reply.buttons)
    if call and (isinstance(refusal, Unknown) or not reply.buttons):
        onward = _ways_forward(ctx, str(refusal) if reply.names_commands else "", call)
        reply.buttons = [*reply.buttons, *onward]
    return reply


def _remedies(ctx: Context, refusal: Refusal, call: Call) -> list[Button]:
    if isinstance(refusal, Unclear):
        return _retries(call, refusal.typed, {name: name for name in refusal.candidates})
    if isinstance(refusal, Misspelt):
        return _retries(call, refusal.typed, refusal.corrections)
    if isinstance(refusal, MissingOption) and _takes(call, refusal.option):
        return _calls_with(call, refusal.option, refusal.choices)
    buttons = []
    if isinstance(refusal, Unknown):
        buttons = _retries(call, refusal.typed, {name: name for name in refusal.names})
    if isinstance(refusal, Impossible) and ctx.is_gm and _can_force(ctx, call):
        forced = Call(call.name, {**call.options, "force": True})
        buttons.append(Button("Force it", forced, Tone.BAD, once=True))
    return buttons


def _other_meanings(
    ctx: Context, doubt: NotAName, call: Call, shorter: list[Button]
) -> list[Button]:
    """A stray word may name a sister command, as in `/gear add drop rope`, or ask for secrecy."""
    group, (verb, _, rest) = call.name.partition(" ")[0], doubt.typed.partition(" ")
    options = invocation.version_for(ctx, call).parameters
    shorter = [replace(button, label=f"Only “{button.label}”") for button in shorter]
    if flag := next((name for name in ("hidden", "offstage") if name in options), None):
        for word in SECRECY.intersection(doubt.strays) if ctx.is_gm else ():
            name = " ".join(doubt.typed.replace(word, "", 1).split())
            unseen = Call(call.name, {**call.options, flag: True})
            shorter = _retries(unseen, doubt.typed, {f"{name}, {flag}": name})
    for name in (f"{group} {each}" for each in _SISTERS.get(fold(verb), (fold(verb),))):
        spec = _usable(ctx, Call(name, {})) if rest and name != call.name else None
        if spec and (lead := lead_of(spec.parameters)) and lead.name in ("item", "what", "names"):
            given = {k: v for k, v in call.options.items() if k == "who" and k in spec.parameters}
            rest = doubt.candidates[0] if lead.name == "item" and doubt.candidates else rest
            shorter = [Button(f"/{name} {rest}", Call(name, given | {lead.name: rest}), once=True)]
    keep = Button(f"Keep “{doubt.typed}”", call, once=True)
    return [
        *shorter,
        keep,
        Button("Change it…", Retype(command=call.name, given=dict(call.options))),
    ]


def _ways_forward(ctx: Context, message: str, call: Call) -> list[Button]:
    """The commands that the message points to, and a way to mend what was typed."""
    buttons = []
    for first, second in _NAMED_ALONE.findall(message)[:_MOST_CHOICES]:
        name = f"{first} {second}" if first in GROUPS else first
        if name != call.name and (spec := _usable(ctx, Call(name, {}))):
            asks = any(option.required for option in spec.parameters.values())
            if not asks or can_retype(spec, {}):
                action = Retype(command=name, given={}) if asks else Call(name, {})
                buttons.append(Button(f"/{name}", action))
    if not buttons:
        buttons = next_steps.after(ctx, message, call)
    written = ctx.request.on_form or ctx.request.loose or ctx.request.on_private_message is None
    if written and (spec := _usable(ctx, call)) and can_retype(spec, call.options):
        buttons.append(Button("Change it…", Retype(command=call.name, given=dict(call.options))))
    return list({button.label: button for button in buttons}.values())


def _usable(ctx: Context, call: Call) -> Spec | None:
    try:
        spec = invocation.version_for(ctx, call)
        invocation.authorise(ctx, spec)
    except Refusal:
        return None
    return spec if spec.typed else None


def _can_force(ctx: Context, call: Call) -> bool:
    versions = DECLARED[call.name]
    spec = versions.get(ctx.open_table().system) or versions.get(None)
    return bool(spec and "force" in spec.model.model_fields and not call.options.get("force"))


def _retries(call: Call, typed: str, corrections: Mapping[str, str]) -> list[Button]:
    """The same call again, with each correction where `typed` stood: an option, or part of one."""
    given = {name: str(value).strip() for name, value in call.options.items()}
    phrase = re.compile(rf"(?<!\w){re.escape(typed[:MAX_TYPED])}(?![^\W\d])")
    parts = {name: phrase.split(value) for name, value in given.items() if typed}
    whole = [name for name, value in given.items() if value == typed]
    within = [name for name, around in parts.items() if len(around) > 1 and name not in whole]
    if within and whole in ([], ["name"]):  # a new name is no slip, as in name:Pilot stats:Pilot 2
        within = [name for name in within if name != "name"] or within
        if len(within) != 1 or len(around := parts[within[0]]) != 2 or len(typed) > MAX_TYPED:
            return []
        mended = {label: right.join(around) for label, right in corrections.items()}
        return _calls_with(call, within[0], mended)
    return _calls_with(call, whole[0], corrections) if len(whole) == 1 else []


def _takes(call: Call, option: str) -> bool:
    return any(option in spec.parameters for spec in DECLARED[call.name].values())


def _calls_with(call: Call, option: str, values: Mapping[str, str]) -> list[Button]:
    return [
        Button(label, Call(call.name, {**call.options, option: value}), once=True)
        for label, value in islice(values.items(), _MOST_CHOICES)
    ]


def _marked(fault: Misspelt) -> Text:
    """The text around the fault, narrow enough not to wrap, with carets beneath it."""
    left = max(0, min(fault.start - _PHONE_COLUMNS // 2, len(fault.text) - _PHONE_COLUMNS))
    right = left + _PHONE_COLUMNS
    shown = "".join(" " if letter.isspace() else letter for letter in fault.text[left:right])
    before, after = "…" if left else "", "…" if right < len(fault.text) else ""
    carets = "^" * max(1, min(fault.end, right) - fault.start)
    return block(f"{before}{shown}{after}\n{' ' * (len(before) + fault.start - left)}{carets}")
