"""Documents' contents, read several at a time and kept within a bound, however large the job."""

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence

from stylolib.text.documents import Document

CHARACTERS_A_READ, TEXTS_A_READ = 2_000_000, 200
MOST_CHARACTERS_KEPT = 36_000_000


class ReadAhead[T]:
    """`read` gives contents by document id, and may leave out documents that have none."""

    def __init__(
        self, documents: Sequence[Document], read: Callable[[Sequence[Document]], Mapping[int, T]]
    ) -> None:
        self._documents, self._read = documents, read
        self._places = {document.id: place for place, document in enumerate(documents)}
        # The longest unused comes first.
        self._kept: OrderedDict[int, T] = OrderedDict()
        self._characters = 0
        self._unread = set(self._places)
        # Keeping would only slow a job that reads each text once, so it begins with the first second reading.
        self._room = 0

    def __getitem__(self, number: int) -> T:
        if number not in self._kept:
            self._read_from(self._places[number])
        self._kept.move_to_end(number)
        return self._kept[number]

    def _read_from(self, place: int) -> None:
        wanted = [self._documents[place]]
        characters = wanted[0].characters
        for document in self._documents[place + 1 : place + TEXTS_A_READ]:
            if document.id in self._kept or characters + document.characters > CHARACTERS_A_READ:
                break
            wanted.append(document)
            characters += document.characters
        if wanted[0].id not in self._unread:
            self._room = MOST_CHARACTERS_KEPT
        self._unread.difference_update(document.id for document in wanted)
        while self._kept and self._characters + characters > self._room:
            self._characters -= self._size(self._kept.popitem(last=False)[0])
        found = self._read(wanted)
        self._kept.update(found)
        self._characters += sum(map(self._size, found))

    def _size(self, number: int) -> int:
        return self._documents[self._places[number]].characters
