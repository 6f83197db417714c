"""A format says how to know its records, where its counters are and what they mean."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from cacheworth.logs.records.calls import Calls, Fields
from cacheworth.logs.records.labels import Mask
from cacheworth.logs.records.records import Records

# A user may add these beside a response, or in a wrapper around it.
ANNOTATIONS: Fields = {
    "time": ("time", "timestamp"),
    "team": ("team", "team_id"),
    "key": ("api_key", "api_key_id"),
    "key_alias": ("key_alias", "api_key_name"),
    "user": ("user", "user_id"),
    "project": ("project", "project_id"),
    "tag": ("tag", "tags"),
    "conversation": ("conversation", "conversation_id"),
    "task": ("task", "task_id"),
    "kind": "task_kind",
    "accepted": "accepted",
    "provider": "provider",
    "tier": "tier",
    "billed": "billed",
    "other_charges": "other_charges",
    "first_token_seconds": "first_token_seconds",
    "request_seconds": "request_seconds",
    "task_seconds": "task_seconds",
}


class Layer(Enum):
    """Formats are tried from the outside in, as a tool's record often resembles a response."""

    TOOL = auto()  # A gateway, library, tracer or agent wrote the record.
    PROVIDER = auto()  # The record is a provider's own response or export.
    USER = auto()  # The user named the columns.


@dataclass(frozen=True)
class Container:
    """A field that holds a record or a list of them, such as a page's `data`.

    A record that no format claims is opened by the first container that fits it. The records
    inside are then recognised like any others, and they inherit what `fields` says beside them.
    """

    path: str
    fields: Fields = field(default_factory=dict)
    refine: Callable[[Calls, Records], None] | None = None
    recognises: Callable[[Records], Mask] | None = None
    """Which records may be opened. By default, any that has objects at the path."""


@dataclass(frozen=True)
class Format:
    """One way of reporting usage. Users choose one by its name, as a route.

    `fields` may give `id`, the counts `input`, `read`, `write`, `write_5m` and its like, `output`
    and `ordinary`, any column of the log, `key_alias`, `follows` (the id of the previous call in a
    conversation) and whatever else `refine` needs. `meanings` tells the kinds apart by name.

    `refine` and `link` may set these flags:

    - `skipped`: the row is not a call.
    - `repeat`: the next row is the same call, and has all that this one has.
    - `interim`: it stands for its stream unless a later event has the usage.
    - `copy`: another record of the same call is the better one.
    - `further`: it is billed under the request in the next row that is not further.
    - `aggregate`: it totals a period; `many`: it totals some calls that have no period.
    - `may_be_total`: it does not say whether it is a sum, so its whole table is judged.
    - `other_kind`: its input counter is not of the kind that `input_includes_cache` says.
    - `unbilled`, `output_is_floor`, `no_write_counter`, `lifetime_expected`, `split_may_lag`.
    """

    name: str
    title: str
    rule: str
    fields: Fields
    input_includes_cache: bool
    marks: tuple[str, ...] = ()
    """A table's header has all of these. So has a JSON record, unless `recognises` is given."""
    recognises: Callable[[Records], Mask] | None = None
    ignores: Callable[[Records], Mask] | None = None
    """Which JSON records are this format's, but hold nothing of use."""
    layer: Layer = Layer.PROVIDER
    family: str = ""
    """Of one family's formats, the first that is listed wins. Any other tie is refused."""
    refine: Callable[[Calls, Records], Calls] | None = None
    """Does what the fields cannot say, for one block of records from any files."""
    link: Callable[[Calls], None] | None = None
    """Does what depends on other lines. It gets all the format's calls at once, in file order."""
    containers: tuple[Container, ...] = ()
    filler: bytes = b""
    """A long line is skipped unread if this pattern matches where its first nested object opens."""
    lifetimes: tuple[str, ...] = ()
    """The lifetimes between which the format divides a write."""
    tabular: bool = False
    """Whether a table can have this format."""
    annotated: bool = True
    """Whether `ANNOTATIONS` are looked for beside the format's own fields."""
