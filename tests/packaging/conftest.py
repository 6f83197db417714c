"""The screen and the logs that the checks of an installed Cacheworth share."""

import json
import subprocess

import pytest

pytest.register_assert_rewrite("tests.packaging.main_job", "tests.packaging.programs")


@pytest.fixture(scope="module")
def display():
    words = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen([*words, "-screen", "0", "1600x900x24"], stdout=subprocess.PIPE) as xvfb:
        yield f":{int(xvfb.stdout.readline())}"
        xvfb.terminate()


@pytest.fixture
def write_log():
    """Writes requests of 10 ordinary, 200 written, 3,000 read and 40 output tokens, 1 kB each."""
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 200,
        "cache_read_input_tokens": 3000,
        "output_tokens": 40,
    }
    content = [{"type": "text", "text": "word " * 200}]
    record = {"type": "message", "role": "assistant", "content": content, "usage": usage}

    def write(path, requests, model, opener=open):
        path.parent.mkdir(parents=True, exist_ok=True)
        with opener(path, "wt", encoding="utf-8") as file:
            for number in range(requests):
                print(
                    json.dumps({"id": f"{path.name}{number}", "model": model, **record}), file=file
                )

    return write
