"""The names under which each person posts through a proxy bot.

History holds a proxy's post but not the message that it replaced, so only the name shows whose
opt-out or erasure applies to it.
"""

from zlib import crc32

from bot.core.context import Context
from bot.core.document import Document

_REMEMBERED = 200


class Personas(Document):
    kind = "personas"
    undoable = False

    user: int
    digests: tuple[int, ...] = ()  # not the names, since the user may have opted out

    @property
    def key(self) -> int:
        return self.user

    def include(self, name: str) -> bool:
        return crc32(name.encode()) in self.digests

    def plus(self, name: str) -> "Personas":
        return self.but(digests=(*self.digests, crc32(name.encode()))[-_REMEMBERED:])


def personas_of(ctx: Context, user: int) -> Personas:
    return ctx.get(Personas, user) or Personas(user=user)


def writers_of(ctx: Context, name: str, user: int | None) -> list[int]:
    """Who may have posted as `name`. If it is known to be `user`, that is remembered."""
    if user is None:
        return [personas.user for personas in ctx.every(Personas) if personas.include(name)]
    if not (personas := personas_of(ctx, user)).include(name):
        ctx.save(personas.plus(name))
    return [user]
