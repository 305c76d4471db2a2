"""Long work, in a thread of its own, with its progress and a way to cancel it."""

import threading
from collections.abc import Callable

from igtassist.errors import IgtError
from igtassist.messages.problems import Message, Problem
from igtassist.models.settings import Progress
from igtassist.project.outcome import Cancelled, fault


class Job:
    def __init__(
        self, title: str, work: Callable[[Progress], object], failed: Callable[[Message | Problem], None]
    ) -> None:
        self.title, self.stage, self.done, self.total = title, "Starting", 0, 0
        self.cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work, failed), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> None:
        self._thread.join()

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.done, self.total = stage, done, total

    def _run(self, work: Callable[[Progress], object], failed: Callable[[Message | Problem], None]) -> None:
        try:
            work(self._progress)
        except Cancelled:
            failed(Message("Cancelled. None of your texts was changed."))
        except IgtError as error:
            failed(error.told)
        except Exception as error:
            failed(fault(error))
