"""What is said of a file that cannot be read or written."""

import errno
import sys

import pytest

from cacheworth.storage.files import failure_cause


@pytest.mark.parametrize(
    ("platform", "name", "blames_excel"),
    [("win32", "open.xlsx", True), ("win32", "absent.xlsx", False), ("linux", "open.xlsx", False)],
)
def test_only_a_denied_file_on_windows_may_be_held_open(
    tmp_path, monkeypatch, platform, name, blames_excel
):
    (tmp_path / "open.xlsx").touch()
    error = PermissionError(errno.EACCES, "Permission denied", str(tmp_path / name))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        cause = failure_cause(error)
    assert "such as Excel" in cause if blames_excel else cause == "Permission denied"
