"""Input past each limit under a cap on memory (Linux), and one user's flood beside another."""

import asyncio
import time

import numpy as np
import psutil

from nbbot import limits
from tests.benchmarks.serving import PATIENCE, megabytes, running, typed, uploaded
from tests.benchmarks.tables import LARGE, csv_of

_CAP = 1024 * limits.MEGABYTE


def too_much():
    columns = range(limits.COLUMNS + 1)
    wide = [",".join(f"{word}{number}" for number in columns) for word in "hab"]
    classes = [f"{'pq'[number % 2]},sınıf{number % (limits.CLASSES + 1)}" for number in range(999)]
    return {
        "file": b"a,b\n" * (limits.FILE_BYTES // 4 + 1),
        "rows": b"x,y\n" + b"a,b\nc,d\n" * (limits.ROWS // 2 + 1),
        "columns": "\n".join(wide).encode(),
        "columns, 20 MB of them": b"a," * 5_000_000 + b"b\n" + b"c," * 5_000_000 + b"d\n",
        "cell": b"x,y\n" + b"a" * (limits.CELL_CHARACTERS + 1) + b",b\nc,d\n",
        "cell, 20 MB of it": b"x,y\n" + b"a" * LARGE + b",b\nc,d\n",
        "classes": "\n".join(classes).encode(),
    }


async def refused(user, name, content):
    milliseconds = await uploaded(user, content)
    assert "sınır" in user.chat.texts[-1], user.chat.texts[-1]
    print(f"Past the limit on {name}: refused in {milliseconds:.0f} ms")


async def past_the_limits(folder, seed):
    async with running(folder) as (telegram, process):
        process.rlimit(psutil.RLIMIT_DATA, (_CAP, _CAP))
        user, large = telegram.user(), csv_of("mixed", seed, size=LARGE)
        for name, content in too_much().items():
            await refused(user, name, content)
        for _ in range(limits.OWNER_BYTES // len(large)):
            await uploaded(user, large)
        await refused(user, "an owner's 200 MB", large)
        await typed(other := telegram.user(), *["/yeni"] * limits.DATASETS)
        await refused(other, "datasets", b"x,y\na,b\na,d\n")
        print(f"Memory afterwards: {megabytes(process):.0f} MB")


async def beside_a_flood(folder, seed):
    async with running(folder) as (telegram, _):
        flooder, other, waits = telegram.user(), telegram.user(), []
        await typed(other, "/ornek kabul")
        for line in ["/ornek iris", *["/model", "/ekle 5,3,1.5,0.2,setosa", "/degerlendir"] * 300]:
            flooder.say(line)
        for _ in range(5):
            flooder.upload("tablo.csv", csv_of("mixed", seed, size=LARGE))
        flooder.say("/start")
        deadline = time.monotonic() + PATIENCE
        while "Merhaba" not in "".join(flooder.chat.texts[-1:]) and time.monotonic() < deadline:
            waits.append(await typed(other, "/tahmin yüksek,orta,kadın"))
            await asyncio.sleep(0.01)
        print(f"Beside a flood: p99 {np.percentile(waits, 99):.0f} ms, worst {max(waits):.0f} ms")


async def run(folder, seed):
    await past_the_limits(folder, seed)
    await beside_a_flood(folder, seed)
