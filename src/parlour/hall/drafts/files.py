"""`Files`: reads a game's stored files, and keeps them for things that are not drafts."""

from collections.abc import AsyncIterator, Iterable, Mapping
from functools import partial

from parlour.hall.drafts import holdings
from parlour.hall.drafts.file import File, named_apart
from parlour.hall.drafts.holdings import PIECE_SIZE, Holding
from parlour.hall.drafts.keeping import OF_A_PLUGIN
from parlour.hall.drafts.storage import Storage
from parlour.hall.errors import NotFound, Refused
from parlour.store.database import Query

Contents = Iterable[File] | Mapping[File, bytes]
"""Files that are stored already, or new ones with their bytes, as `clean_file` gives them."""


def bytes_in(files: Contents) -> dict[str, bytes]:
    return {each.id: files[each] for each in files} if isinstance(files, Mapping) else {}


class Files:
    """`Files`, which is `house.files`, reads one game's files, and keeps them outside drafts.

    A holder is a name that you choose, such as an event's id.
    """

    def __init__(self, storage: Storage) -> None:
        self._storage, self._game, self._read = storage, storage.game, storage.database.read

    async def get(self, id: str) -> File:
        """Returns the `File` with this id. It refuses with a 404 if nothing holds such a file."""
        is_an_id = id.isascii() and id.isalnum()
        if is_an_id and (file := await self._read(holdings.file_with(self._game, id))):
            return file
        raise no_such_file()

    async def read(self, file: File) -> bytes:
        """Returns a file's bytes."""
        return b"".join([piece async for piece in self.pieces(file, 0, file.size)])

    async def pieces(self, file: File, start: int, end: int) -> AsyncIterator[bytes]:
        """A range of a file's bytes, a piece at a time."""
        for at in range(start - start % PIECE_SIZE, end, PIECE_SIZE):
            if (piece := await self._read(holdings.piece_of(self._game, file, at))) is None:
                raise no_such_file()
            yield piece[max(start - at, 0) : end - at]

    async def held_by(self, holder: str) -> list[File]:
        """Returns the files that are kept under a holder."""
        return (await self._read(holdings.holding_of(self._game, OF_A_PLUGIN + holder))).files

    async def keep(self, holder: str, owner: str, files: Contents, *, is_new: bool = True) -> None:
        """Keeps files until `release`, whatever becomes of the draft that they came from.

        All are kept or none, and they count against the allowance of the player `owner`. `files`
        and `is_new` are as for `Drafts.create`.
        """
        await self._storage.write(partial(self._keep, OF_A_PLUGIN + holder, owner, files, is_new))

    def _keep(self, holder: str, owner: str, new: Contents, is_new: bool, now: int) -> Query[None]:
        files = (yield from holdings.holding_of(self._game, holder)).files
        for each in new:
            if (file := named_apart(each, files)) not in files:
                files.append(file)
        change = holdings.hold(Holding(self._game, holder, owner, files), now, bytes_in(new))
        yield from self._storage.within_limits(owner, now, change) if is_new else change

    async def release(self, holder: str) -> None:
        """Lets go of a holder's files. Each is erased unless something else holds it."""
        nothing = Holding(self._game, OF_A_PLUGIN + holder, "")
        await self._storage.write(partial(holdings.hold, nothing))


def no_such_file() -> Refused:
    return NotFound("no_such_file", "There is no such file here.")
