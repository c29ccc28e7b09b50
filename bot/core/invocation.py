"""From a name and raw options to a validated command that this user may run."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from pydantic import ValidationError

from bot.core import roster
from bot.core.call import Action, Call, as_call
from bot.core.catalogue import catalogue
from bot.core.command import DECLARED, Access, Command, Spec
from bot.core.context import Context
from bot.core.options import MAX_OPTION_LENGTH, check_upload_size
from bot.core.reply import Reply, joined
from bot.core.request import NO_SERVER, File
from bot.core.ruleset import RULESETS
from bot.core.syntax import read_options
from bot.core.text import escape, lines, small
from bot.core.validation import explain
from rules.names import fold, pick
from rules.pasted import DASHES
from rules.refusal import Malformed, Refusal
from rules.remarks import Remark, gathering
from rules.score_line import read_list

FLAGS, MORE = "_flags", "_more"  # the blanks of `option_forms` that each hold several options
_MOST_REMARKS = 5

# For a command that a game lacks, those that do its job, best first.
_COUNTERPARTS = {
    "fight declare": ("attack",),
    "fight escape": ("fight leave",),
    "fight fate": ("condition add",),
    "fight next": ("fight resolve",),
    "fight ready": ("gear equip",),
    "fight resolve": ("fight next",),
    "fight standing": ("fight defend",),
    "fight surprise": ("condition add",),
    "gear armour": ("character edit",),
    "gear weapon": ("character edit",),
    "improve adventure": ("improve award", "counter"),
    "improve award": ("improve adventure", "counter"),
    "improve learn": ("improve spend", "character edit"),
    "improve spend": ("improve roll", "character edit"),
    "magic cast": ("roll",),
    "time travel": ("time pass",),
    "time treat": ("heal",),
}


class Diverted(Exception):
    """Stops a plain `run` that has changed nothing yet, for `instead` to answer in its place."""

    def __init__(self, instead: Callable[[Context, Command], Reply]) -> None:
        self.instead = instead


class Invocation(NamedTuple):
    command: Command

    def run(self, ctx: Context) -> Reply | Awaitable[Reply]:
        command = self.command
        with gathering() as remarks:
            try:
                while isinstance(reply := command.run(ctx), Command):
                    command = reply
            except Diverted as diverted:
                reply = diverted.instead(ctx, command)
            except Refusal as refusal:
                refusal.restated = None if command is self.command else command.call().options
                raise
        if remarks and isinstance(reply, Reply) and reply.ok and not (reply.form or reply.speech):
            _add_remarks(ctx, reply, remarks)
        return reply


def _add_remarks(ctx: Context, reply: Reply, remarks: list[Remark]) -> None:
    """They quote what was typed, so beside anything secret they are for the asker alone."""
    messages = list(reply.messages())
    texts = [text for message in messages for text in message.texts()]
    told = fold(" ".join(text.full if ctx.is_gm else text.shown for text in texts))
    said = dict.fromkeys(words for words, about in remarks if fold(escape(about)) in told)
    if not said:
        return
    note = small(" ".join(islice(said, _MOST_REMARKS)))
    secret = any(it.private for it in messages) or (ctx.is_gm and any(it.hides for it in texts))
    if secret and not reply.private:
        told_back = reply.live.change if reply.live else None
        reply.then = [*reply.then, Reply(lines(told_back, note), private=True)]
        return
    answer = next((it for it in messages if not it.revises), reply)  # not a card far above
    answer.text = lines(answer.text, note)
    if answer.live and answer.live.change:
        answer.live = answer.live._replace(change=lines(answer.live.change, note))


def prepare(ctx: Context, call: Call) -> Invocation:
    spec = version_for(ctx, call)
    authorise(ctx, spec)
    ctx.spend_on_text(*(value for value in call.options.values() if isinstance(value, str)))
    options = _cleaned(spec, _unpacked(spec, call.options))
    try:
        command = spec.model.model_validate(options)
    except ValidationError as error:
        wired_wrong = any(it["type"] in ("missing", "extra_forbidden") for it in error.errors())
        raise (Malformed if wired_wrong else Refusal)(explain(error)) from error
    if "force" in options and getattr(command, "force", False):
        ctx.require_gm("force an action")
    return Invocation(command)


def run_now(ctx: Context, action: Action | Call) -> Reply:
    """Run another command inside this one, as the same user. It cannot be one that waits."""
    call = as_call(action)
    reply = prepare(ctx, call).run(ctx)
    if not isinstance(reply, Reply):
        raise TypeError(f"/{call.name} waits, so it cannot run inside another command")
    return reply


def run_each(calls: Iterable[Call], ctx: Context) -> Reply:
    return joined(run_now(ctx, call) for call in calls)


def version_for(ctx: Context, call: Call) -> Spec:
    """The declaration that answers a call here: a shared one, or the right game's."""
    versions = DECLARED.get(call.name)
    if versions is None:
        raise Malformed(f"There is no /{call.name[:40]} command. /help lists them.")
    if len(versions) == 1 and None in versions:
        return versions[None]
    if ctx.table is None and all(spec.access >= Access.TABLE for spec in versions.values()):
        ctx.open_table()
    game = roster.ruleset_for(ctx, call.options)
    spec = versions.get(game.id) or versions.get(None)
    if spec is None:
        others = (
            it for it in _COUNTERPARTS.get(call.name, ()) if {game.id, None} & {*DECLARED[it]}
        )
        hint = next((f"The nearest is /{it}." for it in others), "/help lists what is.")
        raise Malformed(f"/{call.name} is not part of {game.title}. {hint}")
    return spec


def authorise(ctx: Context, spec: Spec) -> None:
    if spec.access is Access.ANYWHERE:
        return
    if ctx.server == NO_SERVER:
        raise Refusal("That works only on a server that I have been added to.")
    if spec.access is Access.TABLE:
        ctx.open_table()
    elif spec.access is Access.GM:
        ctx.require_gm(f"use /{spec.name}" if spec.typed else "do that")


def _unpacked(spec: Spec, given: Mapping[str, Any]) -> Mapping[str, Any]:
    """With each of the options that shared a blank on a form."""
    if FLAGS not in given and MORE not in given:
        return given
    options = dict(given)
    flags, more = read_list(options.pop(FLAGS, "")), options.pop(MORE, "")
    more = re.sub(r"[,;]?\s+(?=\w+:)", " ", more.strip())
    if more and not re.match(r"\w+:", more):
        raise Refusal(
            f"Put a colon after each name in the last box, as in range:30. I read “{more[:60]}”."
        )
    filled = {name: value for name, value in options.items() if value != ""}
    return read_options(more, spec.parameters) | dict.fromkeys(flags, True) | filled


def _cleaned(spec: Spec, given: Mapping[str, Any]) -> dict[str, Any]:
    options = {}
    for name, value in given.items():
        parameter = spec.parameters.get(name)
        if parameter is None:
            _refuse_other_games_option(spec, name)
        elif isinstance(value, str):
            if len(value) > MAX_OPTION_LENGTH:
                raise Refusal(f"“{name}” can have at most {MAX_OPTION_LENGTH:,} characters.")
            value = value.strip()
            if not value or value == parameter.bare_value:
                continue
            if parameter.kind is File:
                raise Refusal(f"“{name}” takes a file, so give it as the command's own option.")
            if parameter.choices and value not in parameter.choices:
                value = pick(value, parameter.choices, "choice" if name == "how" else name)
            elif parameter.kind in (int, float):
                value = re.sub(rf"(?i) {name}(?: each)?$", "", value.translate(DASHES))
        elif isinstance(value, File):
            check_upload_size(len(value.content), parameter.largest_upload)
        options[name] = value
    return options


def _refuse_other_games_option(spec: Spec, name: str) -> None:
    if spec.game and spec.typed and name in catalogue()[spec.name].parameters:
        raise Malformed(f"{RULESETS[spec.game].title} has no “{name}” option. Leave it out.")
