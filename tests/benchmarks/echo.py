"""A stock python-telegram-bot echo bot, the peer of the Telegram front end."""

import os

from telegram.ext import Application, MessageHandler, filters


async def echo(update, _):
    await update.message.reply_text(update.message.text)


if __name__ == "__main__":
    url = os.environ["NBBOT_API_URL"]
    builder = Application.builder().token(os.environ["NBBOT_TOKEN"])
    application = builder.base_url(f"{url}/bot").base_file_url(f"{url}/file/bot").build()
    application.add_handler(MessageHandler(filters.TEXT, echo))
    application.run_polling()
