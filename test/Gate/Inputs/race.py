"""Concurrent runs lose no update, and a kill leaves the old state or the new."""

import json
import random
import subprocess
import time
from pathlib import Path

NAMES = [f"v{n}" for n in range(300)]
STATE = Path("race.json")
Path("all.tinyscript").write_text(";".join(f"{name} := {name} + 1" for name in NAMES))
STATE.write_text(json.dumps({"version": 1, "variables": dict.fromkeys(NAMES, 0)}))


def start():
    command = ["ts-run", f"-state={STATE}", "-verified", "-step-bound=300", "all.tinyscript"]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


def counter():
    (value,) = {entry["value"] for entry in json.loads(STATE.read_text())["variables"].values()}
    return int(value)


assert [run.wait() for run in [start() for _ in range(20)]] == [0] * 20
assert counter() == 20

began = time.monotonic()
assert start().wait() == 0
duration = time.monotonic() - began
dice = random.Random(1)
for killed in range(1, 41):
    run = start()
    time.sleep(dice.uniform(0, 1.2) * duration)
    run.kill()
    run.wait()
    assert 21 <= counter() <= 21 + killed
assert start().wait() == 0
