"""A class in a group, for the tests of quizzes and marks."""

import asyncio
import io

import openpyxl


def sheets(content):
    """Each sheet of a workbook as a list of dicts."""
    book = openpyxl.load_workbook(io.BytesIO(content))
    tables = {sheet.title: list(sheet.values) for sheet in book}
    return {
        name: [dict(zip(t[0], row, strict=True)) for row in t[1:]] for name, t in tables.items()
    }


def totals(content):
    return {row["Ad"]: row["Toplam"] for row in sheets(content)["Notlar"]}


class Classroom:
    def __init__(self, world, chat_id=-100):
        self.world = world
        teacher, colleague = world.user(1, "Öğretmen"), world.user(2, "Yönetici")
        self.chat = world.group(chat_id, [teacher, colleague])
        self.teacher, self.colleague = teacher.at(self.chat), colleague.at(self.chat)
        self.students = [world.user(10 + i, f"Öğrenci {i}").at(self.chat) for i in range(4)]

    @property
    def polls(self):
        return [shown for shown in self.world.history(self.chat) if shown.reply.poll]

    @property
    def last(self):
        return self.world.history(self.chat)[-1]

    async def pass_time(self, until):
        for _ in range(1000):
            await self.world.settle()
            await asyncio.sleep(0)
            if until():
                return
            self.world.time += 1
        raise AssertionError("it never happened")

    async def next_poll(self):
        count = len(self.polls)
        await self.pass_time(lambda: len(self.polls) > count)
        return self.polls[-1]

    async def finale(self):
        await self.pass_time(lambda: "Yarışma bitti" in self.last.text)
        return self.last.text

    async def play(self, *right_answers, by=None):
        """A quiz in which student i gets question n right if i < right_answers[n]."""
        await (by or self.teacher).say(f"/yarisma {len(right_answers)} 5")
        for right in right_answers:
            poll = await self.next_poll()
            key = poll.reply.poll.key
            for number, student in enumerate(self.students):
                await student.vote(poll, key if number < right else 1 - min(key, 1))
        return await self.finale()

    async def gradebook(self, by=None):
        by = by or self.teacher
        await by.say("/notlar")
        files = [s.reply.file for s in self.world.history(self.world.user(by.person.id).chat)]
        return files[-1].content if files and files[-1] else None
