"""The bot as a front end sees it: events in, replies out."""

from collections.abc import Sequence

from nbbot.chat.events import Event, Message, Press
from nbbot.chat.port import MenuEntry
from nbbot.chat.replies import Replies
from nbbot.commands import table
from nbbot.commands.dispatch import Dispatch
from nbbot.commands.request import Services


class Bot:
    def __init__(self, services: Services) -> None:
        self._services = services

    @property
    def menu(self) -> Sequence[MenuEntry]:
        return table.menu()

    async def handle(self, event: Event) -> Replies:
        if isinstance(event, Message | Press):
            return await Dispatch(self._services, event).replies()
        return []

    async def start(self) -> None:
        pass

    async def stop(self) -> None:
        pass
