"""One person's share of a web process, so that nobody can crowd out the rest."""

import asyncio
from weakref import WeakValueDictionary

from proctoring.live.messages import Close
from proctoring.live.socket import CameraSocket

MOST_SOCKETS = 5


class Share:
    def __init__(self) -> None:
        self.one_check = asyncio.Lock()
        """Held while a worker has a frame of theirs from a check."""
        self._is_exam: dict[CameraSocket, bool] = {}

    async def join(self, socket: CameraSocket, is_exam: bool) -> None:
        """Past the limit the oldest socket goes, since it may be a dead one. Practice goes before an exam."""
        self._is_exam[socket] = is_exam
        if len(self._is_exam) > MOST_SOCKETS:
            self.leave(oldest := min(self._is_exam, key=self._is_exam.__getitem__))
            await oldest.shut(Close.TOO_MANY)

    def leave(self, socket: CameraSocket) -> None:
        self._is_exam.pop(socket, None)


_shares = WeakValueDictionary[int, Share]()


def share_of(person_id: int) -> Share:
    return _shares.setdefault(person_id, Share())
