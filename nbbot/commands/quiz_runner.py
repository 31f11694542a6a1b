"""Moves each running quiz from phase to phase, and stores the votes."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from nbbot.chat.events import Vote
from nbbot.chat.port import Sent, TryAgainLater, Unreachable
from nbbot.chat.replies import Reply
from nbbot.classroom.quiz import Answer, Phase, Quiz
from nbbot.classroom.quiz_results import put_away, running_results
from nbbot.classroom.roster import public_names, seen
from nbbot.commands.background import Background
from nbbot.commands.groups import chat_of
from nbbot.commands.request import Services, chat_id_of
from nbbot.commands.roster import enrol_buttons
from nbbot.views import quiz as views
from storage.document import Document
from storage.errors import StorageError, WriteFailed

log = logging.getLogger(__name__)

RUNNING = "quizzes"
"""The index key of the owners that have a quiz to resume."""

# A vote cast in the poll's last moment is still on its way when the poll closes.
_SECONDS_FOR_LAST_VOTES = 0.7


def _is_solo(owner: str) -> bool:
    return chat_id_of(owner) > 0


class QuizRunner:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._background = Background(self._step)
        self._started = False
        self._polls_on_their_way: set[asyncio.Future[None]] = set()
        self._unsaved_polls: dict[str, tuple[str, Sent, float]] = {}

    def start(self) -> None:
        self._started = True
        for owner in self._services.index.find(RUNNING):
            self._background.poke(owner)

    async def stop(self) -> None:
        await self._background.stop()

    def poke(self, document: Document) -> None:
        # Before the start, votes cast while the bot was down are still to be counted.
        if self._started and document.get(Quiz) is not None:
            self._background.poke(document.owner)

    async def count(self, vote: Vote) -> None:
        """Telegram takes a vote only while its poll is open, so it counts whenever it arrives."""
        try:
            owner = await self._owner_of(vote.poll_id)
            if owner is None or vote.voter is None:
                return
            if _is_solo(owner) and vote.voter.id != chat_id_of(owner):
                return
            async with self._services.store.transaction(owner) as document:
                key = Answer.key_for(vote.poll_id, vote.voter.id)
                if (known := document.get(Answer, key)) and known.update_id >= vote.update_id:
                    return
                document.put(Answer(key=key, option=vote.option, update_id=vote.update_id))
                if not _is_solo(owner):
                    seen(document, vote.voter)
                elif (quiz := document.get(Quiz)) and quiz.awaits(vote.poll_id):
                    document.put(quiz.model_copy(update={"hurried": True}))
            if _is_solo(owner):
                self.poke(document)
        except WriteFailed as error:
            raise TryAgainLater from error

    async def abandon(self, owner: str) -> None:
        """End a quiz without a word, keeping its marks: the bot cannot write there any more."""
        async with self._services.store.transaction(owner) as document:
            if quiz := document.get(Quiz):
                put_away(document, quiz, keep=not _is_solo(owner))

    async def _owner_of(self, poll_id: str) -> str | None:
        """A quick vote can overtake the id of its own poll, so polls being sent are waited for."""
        pending = set(self._polls_on_their_way)
        while not (owners := self._services.index.find(f"poll:{poll_id}")):
            if unsaved := [
                o for o, (_, s, _) in self._unsaved_polls.items() if s.poll_id == poll_id
            ]:
                return unsaved[0]
            if not pending:
                return None
            _, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        return owners[0]

    async def _step(self, owner: str) -> float | None:
        services = self._services
        quiz = services.store.read(owner).get(Quiz)
        if quiz is None:
            return await self._retire(owner)
        try:
            if owner in self._unsaved_polls:
                await self._note_poll(owner)
            elif (wait := quiz.seconds_left(services.now())) > 0:
                return wait
            else:
                await self._advance(owner, quiz)
        except Unreachable:
            await self.abandon(owner)
            with suppress(Unreachable):
                await self._send(owner, quiz, views.CANNOT_ASK)
        return 0

    async def _advance(self, owner: str, quiz: Quiz) -> None:
        services, position = self._services, len(quiz.polls)
        if quiz.phase is Phase.OPEN:
            with suppress(Unreachable):
                await services.port.close_poll(
                    chat_of(services.store.read(owner)), quiz.poll_message
                )
            wait = 0 if _is_solo(owner) and quiz.hurried else _SECONDS_FOR_LAST_VOTES
            await self._save(
                owner, quiz.id, phase=Phase.CLOSED, hurried=False, deadline=services.now() + wait
            )
        elif quiz.phase is Phase.CLOSED:
            await self._review(owner, quiz)
        elif quiz.ending or position == len(quiz.questions):
            await self._finish(owner)
        elif quiz.phase is Phase.ASKING:
            await self._send(owner, quiz, views.ASKED_AGAIN)
            await self._ask(owner, quiz)
        elif quiz.needs_table(position) and quiz.posted_tables <= position:
            await self._post_table(owner, quiz)
        else:
            await self._save(owner, quiz.id, phase=Phase.ASKING, hurried=False)
            await self._ask(owner, quiz)

    async def _post_table(self, owner: str, quiz: Quiz) -> None:
        position, solo = len(quiz.polls), _is_solo(owner)
        buttons = [] if solo or position else [enrol_buttons(self._services)]
        if quiz.teacher is None:
            buttons.append([views.claim_button(quiz)])
        await self._send(owner, quiz, views.table(quiz, position, buttons, solo=solo))
        deadline = self._services.now() + quiz.gap_before(position)
        await self._save(owner, quiz.id, posted_tables=position + 1, deadline=deadline)

    async def _ask(self, owner: str, quiz: Quiz) -> None:
        arrived = asyncio.get_running_loop().create_future()
        self._polls_on_their_way.add(arrived)
        try:
            sent = await self._send(owner, quiz, views.poll(quiz, len(quiz.polls)))
            deadline = self._services.now() + quiz.questions[len(quiz.polls)].seconds
            # Kept until it is on disk, so that a full disk does not make the bot ask again.
            self._unsaved_polls[owner] = quiz.id, sent, deadline
        finally:
            self._polls_on_their_way.remove(arrived)
            arrived.set_result(None)
        await self._note_poll(owner)

    async def _note_poll(self, owner: str) -> None:
        quiz_id, sent, deadline = self._unsaved_polls[owner]
        await self._services.index.add(f"poll:{sent.poll_id}", owner)
        async with self._services.store.transaction(owner) as document:
            if (quiz := document.get(Quiz)) and quiz.id == quiz_id and sent.poll_id:
                answered = _is_solo(owner) and document.get(
                    Answer, Answer.key_for(sent.poll_id, chat_id_of(owner))
                )
                opened = quiz.opened(sent.poll_id, sent.message_id, deadline)
                document.put(opened.model_copy(update={"hurried": True}) if answered else opened)
        del self._unsaved_polls[owner]

    async def _review(self, owner: str, quiz: Quiz) -> None:
        # A transaction queues behind the votes that are still being stored.
        async with self._services.store.transaction(owner) as document:
            quiz = document.get(Quiz) or quiz
            outcome = running_results(document, quiz).outcomes[-1]
        await self._send(owner, quiz, views.review(quiz, outcome, solo=_is_solo(owner)))
        position = len(quiz.polls)
        gap = 0 if quiz.needs_table(position) else quiz.gap_before(position)
        await self._save(owner, quiz.id, phase=Phase.WAITING, deadline=self._services.now() + gap)

    async def _finish(self, owner: str) -> None:
        solo = _is_solo(owner)
        async with self._services.store.transaction(owner) as document:
            if (quiz := document.get(Quiz)) is None:
                return
            finale = views.finale(
                running_results(document, quiz), public_names(document), solo=solo
            )
            put_away(document, quiz, keep=not solo)
        with suppress(Unreachable):
            await self._send(owner, quiz, finale)
        for poll_id in quiz.polls if solo else ():
            await self._services.index.remove(f"poll:{poll_id}", owner)

    async def _retire(self, owner: str) -> float | None:
        """Under the owner's lock, or a quiz that starts just now might lose its index entry."""
        self._unsaved_polls.pop(owner, None)
        with suppress(StorageError):
            async with self._services.store.transaction(owner) as document:
                if document.get(Quiz) is not None:
                    return 0
                await self._services.index.remove(RUNNING, owner)
        return None

    async def _send(self, owner: str, quiz: Quiz, reply: Reply) -> Sent:
        chat = chat_of(self._services.store.read(owner), quiz.forum_topic)
        return await self._services.port.send(chat, reply)

    async def _save(self, owner: str, quiz_id: str, **changes: Any) -> None:
        """Onto the quiz as it is now: a command may have changed it meanwhile."""
        async with self._services.store.transaction(owner) as document:
            if (quiz := document.get(Quiz)) and quiz.id == quiz_id:
                document.put(quiz.model_copy(update=changes))
