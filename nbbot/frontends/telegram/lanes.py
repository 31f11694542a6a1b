"""Events waiting for their turn: each lane in order, and the lanes side by side."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field, replace

from nbbot.chat.events import PASTE_PART_CHARACTERS, Event, Message, Migrated, Vote
from nbbot.chat.markup import length
from nbbot.frontends.telegram.tasks import Tasks
from nbbot.frontends.telegram.timing import Timing, wait_at_most

# In a backlog everything arrives at once, so only the dates tell a paste from separate texts.
_PASTE_DATE_GAP = 5


@dataclass(eq=False)
class Job:
    event: Event
    sizes: dict[int, int] = field(default_factory=dict)
    """The bytes of each update that it stands for, by id."""
    press_id: str | None = None


@dataclass
class _Lane:
    worker: asyncio.Task[None]
    jobs: deque[Job] = field(default_factory=deque)
    grew: asyncio.Event = field(default_factory=asyncio.Event)


def lane_of(event: Event) -> Hashable:
    """A chat's id; or for a vote, its poll and voter."""
    if isinstance(event, Vote):
        return event.poll_id, event.voter and event.voter.id
    return event.new_id if isinstance(event, Migrated) else event.chat.id


class Lanes:
    def __init__(self, run: Callable[[Job], Awaitable[None]], tasks: Tasks, timing: Timing) -> None:
        self._run = run
        self._tasks = tasks
        self._timing = timing
        self._lanes: dict[Hashable, _Lane] = {}

    def add(self, job: Job) -> None:
        key = lane_of(job.event)
        if key not in self._lanes:
            self._lanes[key] = _Lane(self._tasks.start(self._work(key)))
        self._lanes[key].jobs.append(job)
        self._lanes[key].grew.set()

    async def votes_handled(self) -> None:
        """Wait for the votes that have arrived so far."""
        if workers := [lane.worker for key, lane in self._lanes.items() if isinstance(key, tuple)]:
            await asyncio.wait(workers)

    async def _work(self, key: Hashable) -> None:
        lane = self._lanes[key]
        while lane.jobs:
            job = lane.jobs.popleft()
            event = job.event
            if isinstance(event, Migrated) and (old := self._lanes.get(event.old_id)):
                await asyncio.wait([old.worker])  # What was said in the old group comes first.
            elif isinstance(event, Message) and _is_text(event) and _is_cut_short(event):
                await self._join_paste(job, event, lane)
            await self._run(job)
            await asyncio.sleep(0)  # A handler may never wait, and other lanes need their turn.
        del self._lanes[key]

    async def _join_paste(self, job: Job, first: Message, lane: _Lane) -> None:
        texts = []
        last = first
        while _is_cut_short(last) and (following := await self._next_from_sender(first, lane)):
            part = following.event
            if not isinstance(part, Message) or not _continues(last, part):
                break
            lane.jobs.remove(following)
            job.sizes |= following.sizes
            texts.append(part.text)
            last = part
        job.event = replace(first, continuations=tuple(texts))

    async def _next_from_sender(self, message: Message, lane: _Lane) -> Job | None:
        deadline = time.monotonic() + self._timing.paste_gap
        while True:
            for job in lane.jobs:
                if isinstance(job.event, Message) and _source(job.event) == _source(message):
                    return job
            if time.monotonic() >= deadline:
                return None
            lane.grew.clear()
            await wait_at_most(deadline - time.monotonic(), lane.grew)


def _source(message: Message) -> Hashable:
    return message.sender, message.from_anonymous_admin, message.chat.topic


def _is_text(message: Message) -> bool:
    return not message.attachment and not message.edited


def _is_cut_short(message: Message) -> bool:
    return length(message.text) >= PASTE_PART_CHARACTERS


def _continues(last: Message, part: Message) -> bool:
    is_prompt = part.sent_at - last.sent_at <= _PASTE_DATE_GAP
    return is_prompt and _is_text(part) and not part.text.startswith("/")
