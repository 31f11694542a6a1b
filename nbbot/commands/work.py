"""Work that is too long for the event loop, and telling the user how it goes."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa

from nbbot.chat.events import Chat
from nbbot.chat.port import Port, Unreachable
from nbbot.chat.replies import Replies, Reply
from nbbot.views import guidance

T = TypeVar("T")

Report = Callable[[float], None]
"""Takes the share of the work that is done. Safe to call from any thread."""

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_EDITS = 3
_SECONDS_BETWEEN_GROUP_EDITS = 15


class Workers:
    """Threads of their own, so that saving to disk never queues behind a computation."""

    def __init__(self) -> None:
        self._small = ThreadPoolExecutor(4, "small")
        self._large = ThreadPoolExecutor(2, "large")

    async def run(self, work: Callable[[], T], *, large: bool = False) -> T:
        loop = asyncio.get_running_loop()
        if not large:
            return await loop.run_in_executor(self._small, work)
        try:
            return await loop.run_in_executor(self._large, work)
        finally:
            self._large.submit(pa.default_memory_pool().release_unused)


class Progress:
    """One message that appears if the work takes a while, and that the answer then replaces."""

    def __init__(self, port: Port, chat: Chat) -> None:
        self._port = port
        self._chat = chat
        self._doing = ""
        self._share: float | None = None
        self._message: int | None = None
        self._shower: asyncio.Task[None] | None = None
        self._over = asyncio.Event()

    @contextmanager
    def shown(self, doing: str) -> Iterator[Report]:
        self._doing, self._share = doing, None
        self._shower = self._shower or asyncio.create_task(self._show())
        yield self._report

    async def finish(self, replies: Replies) -> Replies:
        if self._shower is None:
            return replies
        self._over.set()
        await self._shower
        if self._message is None:
            return replies
        first = replies[0] if replies else None
        if isinstance(first, Reply) and not (first.file or first.poll or first.replaces):
            return [replace(first, replaces=self._message), *replies[1:]]
        return [Reply(guidance.finished(self._doing), replaces=self._message), *replies]

    def _report(self, share: float) -> None:
        self._share = share

    async def _show(self) -> None:
        wait, shown = _QUIET_SECONDS, ""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._over.wait(), wait)
                return
            if (text := guidance.progress(self._doing, self._share)) != shown:
                try:
                    sent = await self._port.send(self._chat, Reply(text, replaces=self._message))
                except Unreachable:
                    return
                self._message, shown = sent.message_id, text
            wait = _SECONDS_BETWEEN_GROUP_EDITS if self._chat.is_group else _SECONDS_BETWEEN_EDITS
