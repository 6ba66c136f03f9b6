"""How long an answer took, without the time that the annotator spent elsewhere."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self._before = 0.0
        self._since: float | None = time.monotonic()

    @property
    def seconds(self) -> float:
        return self._before + (0 if self._since is None else time.monotonic() - self._since)

    def restart(self) -> None:
        self._before, self._since = 0.0, None if self._since is None else time.monotonic()

    def set_running(self, running: bool) -> None:
        self._before, self._since = self.seconds, time.monotonic() if running else None
