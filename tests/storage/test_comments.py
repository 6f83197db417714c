from pathlib import Path

from cacheworth.engine.edits.workloads import rename_workload
from cacheworth.storage.plans import parse_plan, plan_bytes

COMMENTED = (Path(__file__).parent / "format-1" / "commented-plan.toml").read_bytes()


def resaved(content, edit=lambda plan: plan):
    plan = edit(parse_plan(content, "p.toml").plan)
    saved = plan_bytes(plan, content)
    assert parse_plan(saved, "p.toml").plan == plan
    return saved


def test_comments_keep_their_places_through_a_migration_and_later_saves():
    saved = resaved(COMMENTED)
    assert b"\n# Agreed with Finance 3 Jan: do not change prices\nformat = 2\n" in saved
    assert b"\ninput_price = 3  # from quote Q-1142\n" in saved
    assert resaved(saved) == saved


def test_a_comment_on_any_line_survives_even_when_its_key_is_gone():
    lines = plan_bytes(parse_plan(COMMENTED, "p.toml").plan).decode().splitlines()[2:-1]
    remarked = [f"# above {n}.\n{line}  # after {n}." for n, line in enumerate(lines)]
    content = "\r\n".join(["format = 2", *remarked, "# last"]).encode()
    saved = resaved(content, lambda plan: rename_workload(plan, "Document QA", "Renamed")).decode()
    for remark in (word for line in remarked for word in line.split("# ")[1:]):
        assert saved.count(f"# {remark.partition('.')[0]}.") == 1
    assert "# last" in saved


def test_a_comment_in_windows_1252_comes_back_as_unicode():
    content = COMMENTED.decode().replace("Finance", "Büro – €").encode("cp1252")
    assert "Büro – €" in resaved(content).decode()
