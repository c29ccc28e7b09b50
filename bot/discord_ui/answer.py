"""Getting one reply to whoever asked: in time, with the right visibility, whatever fails."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, cast

import discord

from bot.core import live_card
from bot.core.dispatcher import Dispatcher
from bot.core.reply import Form, Live, Pressed, Reply
from bot.discord_ui import failures, first_response, live_cards
from bot.discord_ui.components import modal_of
from bot.discord_ui.failures import UNDELIVERED
from bot.discord_ui.pages import Page, mentions, pages_of
from bot.discord_ui.registration import Registration

PATIENCE_SECONDS = 2.0  # of Discord's three; the rest is for the network
_LONGEST_RECEIPT = 1800  # which leaves room for a link

log = logging.getLogger(__name__)


class Stage(Enum):
    UNANSWERED = auto()
    PUBLIC_PLACEHOLDER = auto()  # "thinking…", whose visibility can never change
    PRIVATE_PLACEHOLDER = auto()
    ANSWERED = auto()  # anything more is a follow-up, with a visibility of its own
    LOST = auto()  # the interaction has expired, or Discord cannot be reached through it


class Answer:
    """Defers by itself if `deliver` is not called in time."""

    __slots__ = ("_deferring", "_dispatcher", "_registration", "_stage", "_timer", "interaction")

    def __init__(
        self, interaction: discord.Interaction, dispatcher: Dispatcher, registration: Registration
    ) -> None:
        self.interaction = interaction
        self._dispatcher = dispatcher
        self._registration = registration
        self._stage = Stage.UNANSWERED
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._run_late)

    def abandon(self) -> None:
        self._timer.cancel()

    async def deliver(self, reply: Reply) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring
        if reply.form:
            await self._show(reply.form)
            return
        if reply.names_commands:
            reply.rewrite(partial(self._registration.with_mentions, self.interaction.guild_id))
        pages, card = pages_of(reply), reply.live_card
        if card is not None:
            await self._deliver_with_card(reply, pages, card)
        else:
            await self._deliver_pages(reply, pages)
        if self._stage is not Stage.ANSWERED:
            await self._say_nothing()

    async def _deliver_pages(self, reply: Reply, pages: list[Page], *, reset: bool = True) -> None:
        # The three seconds include the time that an upload takes.
        if self._stage is Stage.UNANSWERED and pages and (pages[0].files or reply.hides_options):
            await self._defer(private=pages[0].private or reply.hides_options)
        if reply.pressed is not Pressed.KEEP or (reset and _used_a_menu(self.interaction)):
            pages = await self._change_pressed(reply.pressed, pages)
        for page in pages:
            await self._send(page)

    async def _deliver_with_card(self, reply: Reply, pages: list[Page], card: Reply) -> None:
        """The result comes first, in one round trip. With none, the card's change is the result."""
        interaction, live = self.interaction, cast("Live", card.live)
        cards = live_cards.of(interaction.client)
        server, place = interaction.guild_id or 0, interaction.channel_id
        old, pressed = await cards.posted(server, live), interaction.message
        on_card = bool(old and pressed and old.message == pressed.id)
        if on_card:
            reply.pressed = Pressed.KEEP
        elif reply.live and reply.pressed is Pressed.REPLACE:
            reply.pressed = Pressed.RETIRE  # an older card
        receipt = pages_of(Reply(live.change, private=True))
        if receipt and not pages and pressed and pressed.flags.ephemeral:  # a question, now settled
            pages, reply.pressed = receipt, Pressed.REPLACE
        # Only the tap itself can edit a card in a channel that the bot cannot view.
        by_tap = on_card and not (pages and interaction.app_permissions.view_channel)
        elsewhere = bool(old) and not (live.anew or on_card)
        slow = elsewhere or cards.is_busy(live) or bool(card.card and card.card.drawing)
        if by_tap and live.over:
            reply.pressed = Pressed.RETIRE
        if self._stage is Stage.UNANSWERED and (by_tap if pages else slow or reply.hides_options):
            deferring = self._defer(private=elsewhere or reply.hides_options)
            # A tap's picture is drawn while its acknowledgement travels.
            drawing = [live_card.draw(self._dispatcher.host, card)] if on_card else []
            await asyncio.gather(deferring, *drawing)
        if pages or reply.pressed is not Pressed.KEEP or not on_card:
            await self._deliver_pages(reply, pages, reset=not on_card)
        here = card is not reply.refresh or place == (old.place if old else live.channel)
        moved = await cards.show(
            server,
            card,
            place=place,
            post=partial(self._send, receipt=True) if here else None,
            edit=self._edit_pressed if by_tap else None,
            tapped=on_card,
        )
        if card.pings and not moved:
            await self._send(_notice_of(card.pings))
        if old and not (pages or moved or pressed) and (receipt or not card.pings):
            link = f"https://discord.com/channels/{server}/{old.place}/{old.message}"
            done = f"{receipt[0].content[:_LONGEST_RECEIPT]}\n-# " if receipt else "Done. "
            await self._send(Page(True, f"{done}[The card]({link}) shows it."))

    async def hold(self) -> None:
        """Stop Discord's clock, in a way that can be left without a trace."""
        self._timer.cancel()
        if self._deferring is None:
            self._deferring = asyncio.create_task(self._defer(private=True))
        await self._deferring

    def _run_late(self) -> None:
        private = self._dispatcher.answers_privately(self.interaction.id)
        self._deferring = asyncio.create_task(self._defer(private=private), name="defer")

    async def _defer(self, *, private: bool) -> None:
        try:
            if self.interaction.message:
                # A press can be acknowledged silently, which commits to no visibility.
                await first_response.acknowledge(self.interaction)
                self._stage = Stage.ANSWERED
            else:
                await first_response.think(self.interaction, private=private)
                self._stage = Stage.PRIVATE_PLACEHOLDER if private else Stage.PUBLIC_PLACEHOLDER
        except UNDELIVERED as error:
            self._lose(error)

    async def _show(self, form: Form) -> None:
        if self._stage is not Stage.UNANSWERED:
            await self._send(Page(True, "I was too slow to open the form. Please try again."))
            return
        try:
            await self.interaction.response.send_modal(modal_of(form))
        except UNDELIVERED as error:
            await self._recover(error, Page(True))
            return
        if (message := self.interaction.message) and _used_a_menu(self.interaction):
            # Submitting the form resets the menu, but closing it tells us nothing.
            reset = (
                self.interaction.edit_original_response if message.flags.ephemeral else message.edit
            )
            with suppress(*UNDELIVERED):
                await reset()

    async def _change_pressed(self, pressed: Pressed, pages: list[Page]) -> list[Page]:
        """Edit the message that was pressed. Returns the pages still to send."""
        replacing = pressed is Pressed.REPLACE and bool(pages)
        # An empty edit resets a menu, and cannot undo what someone else has just changed.
        changes: dict[str, Any] = {} if pressed is Pressed.KEEP else {"view": None}
        if replacing:
            changes = pages[0].to_edit()
        if not (await self._edit(changes) and replacing):
            return pages
        return [_notice_of(pages[0].pings), *pages[1:]] if pages[0].pings else pages[1:]

    async def _edit_pressed(self, page: Page) -> bool:
        return await self._edit(page.to_edit())

    async def _edit(self, changes: dict[str, Any]) -> bool:
        try:
            if self._stage is Stage.UNANSWERED:
                await self.interaction.response.edit_message(**changes)
                self._stage = Stage.ANSWERED
            elif self._stage is Stage.ANSWERED:
                await self.interaction.edit_original_response(**changes)
            else:
                return False
        except UNDELIVERED as error:
            log.info("Could not change a pressed message: %s", failures.describe(error))
            return False
        return True

    async def _send(self, page: Page, *, receipt: bool = False) -> int | None:
        """With `receipt`, returns the id of the message, if the interaction could carry it."""
        interaction, private = self.interaction, page.private
        try:
            if self._stage is Stage.UNANSWERED and not (receipt or page.files):
                await first_response.send(interaction, page)
                self._stage = Stage.ANSWERED
                return None
            if self._stage is Stage.UNANSWERED:
                sent = await interaction.response.send_message(ephemeral=private, **page.to_send())
                self._stage = Stage.ANSWERED
                return sent.message_id
            if self._stage is Stage.ANSWERED:
                send = interaction.followup.send
                return (await send(ephemeral=private, wait=True, **page.to_send())).id
            if self._stage is not Stage.LOST:
                return await self._fill_placeholder(page)
            await self._send_another_way(page)
        except UNDELIVERED as error:
            await self._recover(error, page)
        return None

    async def _fill_placeholder(self, page: Page) -> int | None:
        # An edit notifies nobody, so a page that mentions someone is sent as a message of its own.
        if page.private == (self._stage is Stage.PRIVATE_PLACEHOLDER) and not page.pings:
            filled = await self.interaction.edit_original_response(**page.to_edit())
            self._stage = Stage.ANSWERED
            return filled.id
        # Until the placeholder is filled, a follow-up would land in it and take its visibility.
        await self.interaction.edit_original_response(content="…")
        self._stage = Stage.ANSWERED
        sent = await self._send(page)
        await self._remove_placeholder()
        return sent

    async def _say_nothing(self) -> None:
        if self._stage is Stage.UNANSWERED:
            await self._defer(private=True)
        if self._stage in (Stage.PUBLIC_PLACEHOLDER, Stage.PRIVATE_PLACEHOLDER):
            await self._remove_placeholder()

    async def _remove_placeholder(self) -> None:
        with failures.logged("remove a placeholder", logging.INFO):
            await self.interaction.delete_original_response()

    async def _recover(self, error: BaseException, page: Page) -> None:
        if failures.code_of(error) == failures.ALREADY_ANSWERED:
            self._stage = Stage.ANSWERED  # a retry, of a request that had in fact got through
        elif failures.is_rejection(error) and page is not _REJECTED:
            log.error("Discord rejected a reply: %s", failures.describe(error))
            await self._send(_REJECTED)
        else:
            self._lose(error)
            await self._send_another_way(page)

    def _lose(self, error: BaseException) -> None:
        log.warning("Could not answer an interaction: %s", failures.describe(error))
        self._stage = Stage.LOST

    async def _send_another_way(self, page: Page) -> None:
        """What was done stays done, so its result goes to the channel, or in a DM if private."""
        channel = self.interaction.channel
        with failures.logged("deliver a reply at all"):
            if page.private and (page.content or page.embed or page.files):
                await self.interaction.user.send(**replace(page, rows=None).to_send())
            elif not page.private and isinstance(channel, discord.abc.Messageable):
                await channel.send(**page.to_send())


_REJECTED = Page(
    True,
    "Discord would not show my answer, though what you asked for was done."
    " Any roll or change is in the transcript.",
)


def _used_a_menu(interaction: discord.Interaction) -> bool:
    """The client keeps a choice until its message is edited, and will not send it again."""
    if interaction.type is discord.InteractionType.modal_submit and interaction.message:
        rows = cast("list[discord.ActionRow]", interaction.message.components)
        return any(isinstance(row.children[0], discord.SelectMenu) for row in rows)
    return "values" in (interaction.data or {})


def _notice_of(pings: Sequence[int]) -> Page:
    """An edit notifies nobody, so its mentions are made again."""
    return Page(False, f"↑ {mentions(pings)}", pings=pings)
