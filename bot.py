"""Starts nbbot: on Telegram if a token is set, and otherwise in the terminal."""

from nbbot.cli import main

if __name__ == "__main__":
    main()
