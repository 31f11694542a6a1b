"""A cache that is bounded by the weight of what it holds."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Lru(Generic[K, V]):
    """Drops the least recently used, but never the newest. Safe across threads."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._items: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._lock = threading.RLock()

    def get(self, key: K) -> V | None:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: K, value: V, weight: int = 1) -> None:
        with self._lock:
            self.discard(key)
            self._items[key] = (value, weight)
            self._room -= weight
            while self._room < 0 and len(self._items) > 1:
                self.discard(next(iter(self._items)))

    def discard(self, key: K) -> None:
        with self._lock:
            if key in self._items:
                self._room += self._items.pop(key)[1]
