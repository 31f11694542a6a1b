"""What Telegram accepts from a bot."""

import html
import re

TAGS = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "a", "code", "pre"}
TAGS |= {"blockquote", "tg-spoiler"}
MARKUP = re.compile(r"<(/?)([a-z-]+)(?: [^<>]*)?>|&(?:lt|gt|amp|quot|#\d+|#x[\da-f]+);|[<>&]")


class ApiError(Exception):
    """A refusal that a correct bot can meet too."""

    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


class BadRequest(ApiError):
    def __init__(self, description, **parameters):
        super().__init__(400, f"Bad Request: {description}", **parameters)


class Violation(BadRequest):
    """A request that a correct bot never makes."""


def require(condition, description):
    if not condition:
        raise Violation(description)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def visible_text(source, parse_mode, limit):
    """The text that a reader sees, once its markup and size are checked."""
    require(parse_mode in (None, "HTML"), "unsupported parse_mode")
    require(len(source.encode()) <= 32768, "text is too long")
    require(not re.search("[\ufdd0-\ufdef]", source), "text holds a style mark")
    text = (_without_html(source) if parse_mode else source).strip("\n")
    require(units(text) <= limit, "message is too long")
    return text


def _without_html(source):
    opened, entities = [], 0

    def read(match):
        nonlocal entities
        closes, tag = match.groups()
        if tag is None:
            require(len(match[0]) > 1, f"can't parse entities: bare {match[0]}")
            return html.unescape(match[0])
        require(tag in TAGS, f"can't parse entities: unsupported tag {tag}")
        if closes:
            require(opened and opened.pop() == tag, "can't parse entities: unmatched end tag")
        else:
            require(not {"code", "pre"} & set(opened), "can't parse entities: tag inside code")
            require(tag != "blockquote" or tag not in opened, "can't parse entities: nested quote")
            opened.append(tag)
            entities += 1
        return ""

    text = MARKUP.sub(read, source)
    require(not opened, "can't parse entities: can't find end tag")
    require(entities <= 100, "more than 100 entities")
    return text


def checked_keyboard(markup):
    rows = (markup or {}).get("inline_keyboard", [])
    require(sum(map(len, rows)) <= 100, "more than 100 buttons")
    for row in rows:
        require(1 <= len(row) <= 8, "a row needs 1 to 8 buttons")
        for button in row:
            require(visible_text(button.get("text", ""), None, 4096).strip(), "button has no text")
            require(("url" in button) != ("callback_data" in button), "button needs one action")
            if "url" in button:
                require(re.match(r"(https?|tg)://\S+$", button["url"]), "BUTTON_URL_INVALID")
            else:
                require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
    return rows


def check_poll(request):
    options = [option["text"] for option in request["options"]]
    require(visible_text(request["question"], None, 300).strip(), "poll question is empty")
    require(1 <= len(options) <= 12, "a poll needs 1 to 12 options")
    require(all(visible_text(text, None, 100).strip() for text in options), "empty poll option")
    require(len(set(options)) == len(options), "poll options repeat")
    require(5 <= request.get("open_period", 5) <= 2_628_000, "wrong open_period")
    keys = request.get("correct_option_ids", [])
    if request.get("type") == "quiz":
        require(keys and set(keys) <= set(range(len(options))), "wrong correct option")
    else:
        require(not keys and "explanation" not in request, "only a quiz has a key")
    mode = request.get("explanation_parse_mode")
    explanation = visible_text(request.get("explanation", ""), mode, 200)
    require(explanation.count("\n") <= 2, "explanation has more than 2 line feeds")


def check_commands(commands):
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for entry in commands:
        require(re.fullmatch("[a-z0-9_]{1,32}", entry["command"]), "BOT_COMMAND_INVALID")
        require(1 <= units(entry["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
