"""Telling a GM what is being recorded at their table, and what to grant if anything is amiss."""

from bot.core import quota, recording
from bot.core.context import Context
from bot.core.request import CANNOT_HEAR, CANNOT_READ_BACK, UNNAMED, Permission
from bot.core.text import Text, lines, md
from rules.names import MAX_NAME, tidy

_NEEDED = {
    Permission.VIEW_CHANNEL: ("View Channel", "to record chat"),
    Permission.READ_MESSAGE_HISTORY: ("Read Message History", "to catch up on chat that I missed"),
    Permission.CONNECT: ("Connect", "to catch up in a voice channel's chat"),
    Permission.SEND_MESSAGES: ("Send Messages", "to answer [[dice]] and post sessions"),
    Permission.SEND_MESSAGES_IN_THREADS: (
        "Send Messages in Threads",
        "to answer [[dice]] and post sessions",
    ),
    Permission.ATTACH_FILES: ("Attach Files", "to post each session's transcript"),
    Permission.MANAGE_WEBHOOKS: ("Manage Webhooks", "for /say to use a name and portrait"),
}


def status(ctx: Context) -> Text:
    """Whether chat is recorded where this request was made."""
    lacks = ctx.request.place.lacks()
    if not ctx.host.reads_chat:
        recorded = md(
            "Only rolls and my own lines, such as `/say`, will be recorded here: Discord is not"
            " letting me read chat. To fix that, whoever hosts me turns on **Message Content"
            " Intent** on the Bot page of Discord's Developer Portal, and restarts me."
        )
    elif lacks & CANNOT_HEAR:
        return unheard(md("here"), lacks)
    elif recording.here(ctx).is_paused:
        recorded = md("Recording of chat is paused here. A GM resumes it with `/session start`.")
    elif quota.is_full(ctx):
        recorded = md("{}'s chat is not being recorded: storage is full.", ctx.actor)
    else:
        recorded = md(
            "Chat here is recorded in this table's transcript. `/privacy` says what is kept."
        )
    return lines(recorded, _to_grant(lacks))


def unheard(where: Text, lacks: Permission) -> Text:
    """The warning for a table whose channel the bot cannot see."""
    meanwhile = md(
        "Once I can, I will record what was said meanwhile too, unless you use `/session pause`."
    )
    return lines(
        md("**Chat {} is not being recorded: I cannot see it.** Rolls and `/say` are.", where),
        None if lacks & CANNOT_READ_BACK else meanwhile,
        _to_grant(lacks),
    )


def title_after(channel_name: str) -> str:
    try:
        return tidy(channel_name[:MAX_NAME])
    except ValueError:
        return UNNAMED


def _to_grant(lacks: Permission) -> Text:
    grants = [md("- **{}**, {}", *_NEEDED[each]) for each in _NEEDED if each in lacks]
    outside = Permission.THREAD_MEMBERSHIP in lacks
    return lines(
        md("Mention me in the private thread, which adds me to it.") if outside else None,
        md("Under **Edit Channel → Permissions**, add me and allow:") if grants else None,
        *grants,
    )
