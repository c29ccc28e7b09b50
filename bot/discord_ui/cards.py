"""A card as embeds, each as much as one message can hold."""

import discord

from bot.core.reply import Card, Tone
from bot.core.request import File
from bot.discord_ui.fitting import clip, split, units

_TITLE, _BODY, _FIELD, _FOOTER, _WHOLE = 256, 4096, 1024, 2048, 6000
_MOST_FIELDS = 25
_BLANK = "\u200b"  # a field needs both a name and a value
_COLOURS = {Tone.PLAIN: None, Tone.MAIN: 0x5865F2, Tone.GOOD: 0x3BA55C, Tone.BAD: 0xED4245}


def embeds_of(card: Card) -> list[discord.Embed]:
    colour = _COLOURS[card.tone]
    bodies = split(card.body.shown, _BODY) or [""]
    embeds = [discord.Embed(description=body or None, colour=colour) for body in bodies]
    embeds[0].title = title = clip(card.title, _TITLE)
    if isinstance(card.picture, File):
        embeds[0].set_thumbnail(url=f"attachment://{card.picture.name}")
    elif card.picture:
        embeds[0].set_thumbnail(url=card.picture)
    used = units(title) + units(bodies[-1])

    def with_room_for(size: int) -> discord.Embed:
        nonlocal used
        if used + size > _WHOLE or len(embeds[-1].fields) == _MOST_FIELDS:
            embeds.append(discord.Embed(colour=colour))
            used = 0
        used += size
        return embeds[-1]

    for heading, body in card.sections:
        for number, value in enumerate(split(body.shown, _FIELD)):
            name = clip(heading, _TITLE) if heading and not number else _BLANK
            with_room_for(units(name + value)).add_field(name=name, value=value, inline=False)
    if footer := clip(card.footer, _FOOTER):
        with_room_for(units(footer)).set_footer(text=footer)
    return embeds
