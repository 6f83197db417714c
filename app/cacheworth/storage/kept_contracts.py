"""Keeps the user's negotiated contracts for other plans, in one TOML file each."""

import hashlib
from contextlib import suppress
from pathlib import Path

import tomli_w

from cacheworth.errors import InputError
from cacheworth.model.base import Frozen
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Currency
from cacheworth.storage import toml_file
from cacheworth.storage.files import user_folder, write_whole


class KeptContract(Frozen):
    """A kept contract carries its currency, because another plan may use another."""

    currency: Currency
    contract: Contract


def _path(name: str) -> Path:
    # A name may hold characters that no file system takes.
    digest = hashlib.sha256(name.casefold().encode()).hexdigest()[:16]
    return user_folder() / "contracts" / f"{digest}.toml"


def kept_contracts() -> list[KeptContract]:
    """A file that does not read is left alone, and hides none of the others."""
    kept = []
    for path in _path("").parent.glob("[!.]*.toml"):
        with suppress(InputError):
            fields = toml_file.parse(toml_file.decode(toml_file.read_bytes(path)))
            kept.append(KeptContract.checked(**fields))
    return sorted(kept, key=lambda saved: saved.contract.name.casefold())


def is_kept(name: str) -> bool:
    return _path(name).exists()


def keep(contract: Contract, currency: str) -> None:
    with suppress(OSError):
        _path(contract.name).parent.mkdir(parents=True, exist_ok=True)
    fields = toml_file.plain(KeptContract(currency=currency, contract=contract))
    write_whole(_path(contract.name), tomli_w.dumps(fields).encode(errors="replace"))


def forget(name: str) -> None:
    try:
        _path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Could not forget “{name}”: {error.strerror}") from None
