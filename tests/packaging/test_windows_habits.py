"""What Windows needs of the log commands, as far as any system can show it."""

import subprocess
import sys
import tomllib

import openpyxl
import pytest
from packaging.requirements import Requirement

from tests.packaging.programs import ROOT

MODEL = "claude-sonnet-4-6"


@pytest.mark.parametrize(
    ("pattern", "requests"), [("may-*", 3), ("*-1.jsonl", 5), ("may-?.jsonl", 3), ("**/june*", 12)]
)
def test_wildcards_are_expanded(command, write_log, tmp_path, pattern, requests):
    folder = tmp_path / "logs [2026]"
    for name, count in {
        "may-1": 1,
        "may-2": 2,
        "june-1": 4,
        "old/june-0": 8,
        "~$may-1": 16,
    }.items():
        write_log(folder / f"{name}.jsonl", count, MODEL)
    assert command("usage", folder / pattern, "--json")[1]["requests"] == requests


def test_a_wildcard_that_matches_nothing_is_named(command, tmp_path):
    status, _, complaint = command("usage", tmp_path / "july-*")
    assert status == 2
    assert "july-*" in complaint


@pytest.mark.parametrize(("machine", "installed"), [("ARM64", False), ("AMD64", True)])
def test_only_windows_on_arm_installs_without_calamine(machine, installed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [calamine] = [Requirement(line) for line in project["dependencies"] if "calamine" in line]
    assert (
        calamine.marker.evaluate({"sys_platform": "win32", "platform_machine": machine})
        is installed
    )


def test_without_calamine_only_workbooks_are_refused(write_log, tmp_path):
    def usage(name):
        code = (
            "import sys; sys.modules['python_calamine'] = None; "
            "from cacheworth.cli.main import main; sys.exit(main())"
        )
        words = [sys.executable, "-c", code, "usage", tmp_path / name]
        return subprocess.run(words, capture_output=True, encoding="utf-8")

    write_log(tmp_path / "usage.jsonl", 1, MODEL)
    (tmp_path / "usage.csv").write_text(f"model,ordinary_tokens,output_tokens\n{MODEL},10,4\n")
    openpyxl.Workbook().save(tmp_path / "usage.xlsx")
    assert [usage(name).returncode for name in ("usage.jsonl", "usage.csv")] == [0, 0]
    refused = usage("usage.xlsx")
    assert refused.returncode == 2
    assert "Save the sheet as CSV" in refused.stderr
