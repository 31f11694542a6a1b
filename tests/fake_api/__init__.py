"""A strict fake of Telegram's Bot API on loopback, and people to chat through it.

    async with FakeTelegram() as telegram, BotProcess(telegram, state_dir):
        ayse = telegram.user("Ayşe")
        welcome = await ayse.ask("/start")
        ayse.press(welcome.labels[0])
        print((await ayse.chat.reply()).text)

Leaving the block fails if the bot broke one of Telegram's rules.
"""

from tests.fake_api.chats import BotMessage, FakeChat, until
from tests.fake_api.people import Group, User
from tests.fake_api.process import BotProcess
from tests.fake_api.server import FakeTelegram

__all__ = ["BotMessage", "BotProcess", "FakeChat", "FakeTelegram", "Group", "User", "until"]
