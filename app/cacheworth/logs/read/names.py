"""The names behind a label's codes, such as the teams or the conversations of a log."""

from collections.abc import Iterable, Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray


class Names(Sequence[str]):
    """A sequence of text that is packed in one array, because a log may name millions of
    conversations."""

    def __init__(self, packed: NDArray[np.bytes_]) -> None:
        self.packed = packed

    @classmethod
    def of(cls, names: Iterable[str]) -> Names:
        return cls(np.array([name.encode(errors="replace") for name in names], np.bytes_))

    def __len__(self) -> int:
        return len(self.packed)

    @overload
    def __getitem__(self, code: int) -> str: ...
    @overload
    def __getitem__(self, code: slice) -> Names: ...
    def __getitem__(self, code: int | slice) -> str | Names:
        if isinstance(code, slice):
            return Names(self.packed[code])
        return bytes(self.packed[code]).decode(errors="replace")

    def codes_of(self, name: str) -> NDArray[np.intp]:
        """The codes that have this name. It stays quick however many names there are."""
        return np.flatnonzero(self.packed == name.encode(errors="replace"))
