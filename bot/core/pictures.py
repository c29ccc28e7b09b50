"""Taking in an uploaded picture: safely, off the event loop, and within the host's limits."""

from concurrent.futures import BrokenExecutor
from pathlib import PurePath

from bot.core import invocation
from bot.core.call import Call
from bot.core.context import Context
from bot.core.host import MEGABYTE
from bot.core.options import check_upload_size
from bot.core.picture_file import shrunk
from bot.core.request import File
from rules.refusal import Refusal
from storage import portraits

_SECONDS = 10


async def read(ctx: Context, upload: File, side: int) -> File:
    """A WebP file of at most `side` pixels each way, which this server has room to store."""
    limits = ctx.host.limits
    if not (limits.image_megabytes and limits.image_megabytes_per_server):
        raise Refusal("Whoever hosts me has turned off the keeping of pictures.")
    check_upload_size(len(upload.content))
    worker = ctx.host.workers["pictures"]
    try:
        content = await worker.run(ctx.actor.id, _SECONDS, shrunk, upload.content, side)
    except (TimeoutError, BrokenExecutor):
        raise Refusal("That picture is too much work to read. Try a smaller one.") from None
    check_upload_size(len(content), limits.image_megabytes * MEGABYTE)
    room = limits.image_megabytes_per_server
    used = await portraits.picture_bytes(ctx.host.database, ctx.server)
    if used + len(content) > room * MEGABYTE:
        raise Refusal(f"This server's pictures have reached its limit of {room:,} MB.")
    return File(f"{PurePath(upload.name).stem}.webp", content)


async def read_options(ctx: Context, call: Call) -> Call:
    """Read the uploads for options that take a picture, so that their command need not wait."""
    options = dict(call.options)
    for name, value in call.options.items():
        if isinstance(value, File):
            spec = invocation.version_for(ctx, call)
            invocation.authorise(ctx, spec)
            if (parameter := spec.parameters.get(name)) and parameter.picture:
                options[name] = await read(ctx, value, parameter.picture)
    return Call(call.name, options)
