"""Damaged files give a sound log or a clear refusal, and never a crash or a leak."""

import gzip
import pickle
import random

import pytest

from cacheworth.errors import InputError
from cacheworth.logs.read.reading import read_logs
from cacheworth.logs.records import limits
from tests.benchmarks import logs

SCRAPS = [b'"', b"\\", b"{", b"}", b"[", b"]", b",", b"\n", b"\r", b"\x00", b"\xff", b"-", b"e999"]
SCRAPS += [b"null", b"NaN", b"\\ud800", b"9" * 5000, b"[" * 2000]


def damaged(data, rng):
    for _ in range(rng.choice([1, 3, 20])):
        start = rng.randrange(len(data) + 1)
        moved = data[rng.randrange(len(data) + 1) :][: rng.randrange(300)]
        end = start + rng.choice([0, 0, 1, 30])
        data = data[:start] + rng.choice([b"", moved, *SCRAPS]) + data[end:]
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.2 else data


@pytest.mark.parametrize("kind", logs.KINDS)
def test_damaged_file_is_read_soundly_or_refused(kind, tmp_path, monkeypatch, rounds=12):
    rng = random.Random(kind)
    name, write = logs.KINDS[kind]
    path, _ = write(tmp_path / name, 12)
    file = next(path.rglob("*.jsonl")) if path.is_dir() else path
    whole = file.read_bytes()
    for _ in range(rounds):
        monkeypatch.setattr(limits, "CHUNK_BYTES", rng.choice([1200, limits.MEGABYTE]))
        data = damaged(whole, rng)
        file.write_bytes(gzip.compress(data) if rng.random() < 0.1 else data)
        try:
            log = read_logs([path])
        except InputError as refusal:
            kept = str(refusal).encode()
        else:
            assert len(log) <= 24
            assert all((column >= 0).all() for column in (log.ordinary, log.read, log.output))
            kept = pickle.dumps(log)
        assert b"the cache reads a stable prefix" not in kept
