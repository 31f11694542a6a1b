"""Files that are sent to the user."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nbbot.chat.replies import Button, File, Reply
from nbbot.datasets.records import Dataset
from nbbot.views.dataset import title
from nbbot.views.layout import lines

WRITING = "Dosya hazırlanıyor"
FORMATS = {"xlsx": "Excel", "csv": "CSV", "arff": "ARFF (Weka)"}

_NAME_CHARACTERS = 50
_WINDOWS_DEVICE = re.compile("con|prn|aux|nul|(com|lpt)[0-9]", re.IGNORECASE)


def files(name: str, extension: str, parts: Sequence[bytes]) -> list[Reply]:
    """The name keeps only what every system allows in one."""
    stem = " ".join(re.sub(r"[^\w()-]", " ", name).split())[:_NAME_CHARACTERS].strip(" -")
    if not stem or _WINDOWS_DEVICE.fullmatch(stem):
        stem = f"tablo {stem}".strip()
    endings = [f"-{number}" for number in range(1, len(parts) + 1)] if len(parts) > 1 else [""]
    return [
        Reply(file=File(f"{stem}{ending}.{extension}", part))
        for ending, part in zip(endings, parts, strict=True)
    ]


def exported(dataset: Dataset, wanted: str, sent: Sequence[Reply]) -> list[Reply]:
    first, *rest = sent
    given = first.file.name.rpartition(".")[2] if first.file else wanted
    text = lines(
        title(dataset),
        "Bir Excel sayfası için çok büyük; CSV olarak veriyorum." if given != wanted else None,
        "Tek dosyaya sığmadı. Geri yüklerken ilkini gönder, ötekileri /ekle ile ekle."
        if rest
        else None,
        "Bu dosyayı bana gönderirsen tablo ayarlarıyla geri gelir." if given == "xlsx" else None,
    )
    others = [
        Button(label, f"/indir {name}", dataset.key)
        for name, label in FORMATS.items()
        if name not in (wanted, given)
    ]
    return [replace(first, text=text, buttons=[others]), *rest]
