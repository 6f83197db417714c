"""Carries a person's comments from the file that they edited to the text that replaces it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Table

Place = tuple[str, ...]


class _Remark(NamedTuple):
    """A comment stands above a key or table, or after it on the same line."""

    place: Place
    text: str
    trails: bool


def _label(table: Any, number: int) -> str:
    """A table in a list is known by its name, so that its comments follow it when others move."""
    return str(table.get("name", table.get("workload", number)))


def _walk(container: Container, place: Place = ()) -> Iterator[tuple[Place, Item]]:
    """Yields every comment, key and table in the order of the file."""
    for key, item in container.body:
        if key is None:
            yield place, item
            continue
        here = (*place, key.key)
        if isinstance(item, AoT):
            for number, table in enumerate(item.body):
                yield (*here, _label(table, number)), table
                yield from _walk(table.value, (*here, _label(table, number)))
        elif isinstance(item, Table):
            if not item.is_super_table():
                yield here, item
            yield from _walk(item.value, here)
        else:
            yield from ((here, comment) for comment in _inner_comments(item))
            yield here, item


def _inner_comments(item: Item) -> Iterator[Comment]:
    """A list or inline table that runs over several lines may hold comments of its own."""
    if isinstance(item, Comment):
        yield item
    elif isinstance(item, Array):
        for inner in item._iter_items():
            yield from _inner_comments(inner)
    elif isinstance(item, InlineTable):
        for _, inner in item.value.body:
            yield from _inner_comments(inner)


def _remarks(text: str, ignored: tuple[str, ...]) -> Iterator[_Remark]:
    waiting: list[str] = []
    for place, item in _walk(tomlkit.parse(text)):
        if isinstance(item, Comment):
            waiting += [] if item.trivia.comment.strip() in ignored else [item.trivia.comment]
        elif item.as_string().strip() or isinstance(item, Table):
            yield from (_Remark(place, comment, False) for comment in waiting)
            waiting = []
            if item.trivia.comment:
                yield _Remark(place, item.trivia.comment, True)
    yield from (_Remark((), comment, False) for comment in waiting)


def with_comments(new_text: str, old_text: str, ignored: tuple[str, ...]) -> str:
    """A comment whose key is gone moves up to the nearest table, and says what it was on."""
    remarks = list(_remarks(old_text, ignored))
    document = tomlkit.parse(new_text)
    items = {place: item for place, item in _walk(document) if _is_line(item)}
    above: dict[Place, list[str]] = {}
    for place, text, trails in remarks:
        kept = place
        while kept and kept not in items:
            kept = kept[:-1]
        if trails and kept == place:
            items[place].trivia.comment_ws, items[place].trivia.comment = "  ", text.rstrip()
        else:
            was_on = f" (on {' > '.join(place[len(kept) :])})" if kept != place else ""
            above.setdefault(kept, []).append(f"{text.rstrip()}{' '.join(was_on.splitlines())}\n")
    loose = "".join(above.pop((), []))
    for place, lines in above.items():
        items[place].trivia.indent += "".join(lines)
    return loose + document.as_string()


def _is_line(item: Item) -> bool:
    return isinstance(item, Table) or (
        not isinstance(item, Comment) and bool(item.as_string().strip())
    )
