"""Kills the worker while it is in the solver, with and without a monitor."""

import json
import os
import signal
import subprocess
from pathlib import Path

CUBES = " + ".join(f"sec_{n} * sec_{n} * sec_{n}" for n in (1, 2, 3))
SCRIPT = f"n := n + 1; if {CUBES} == 33 then output sec_1 else output n endif"


def run_and_kill(*flags):
    command = ["ts-run", "-verified", "-state=s.db", "-format=json", "-timeout=600", *flags, "-"]
    tool = subprocess.Popen(command, stdin=-1, stdout=-1, text=True)
    tool.stdin.write(SCRIPT)
    tool.stdin.close()
    # The solver's watchdog is the worker's second thread.
    workers = []
    while not workers or len(os.listdir(f"/proc/{workers[0]}/task")) == 1:
        workers = Path(f"/proc/{tool.pid}/task/{tool.pid}/children").read_text().split()
    os.kill(int(workers[0]), signal.SIGKILL)
    answer = json.loads(tool.stdout.read())
    verdicts = [result["verdict"] for result in answer["results"]]
    assert verdicts == ["satisfies", "satisfies", "unknown", "satisfies"], answer
    return tool.wait(), answer["status"], answer["outputs"]


assert run_and_kill("-writable=n") == (3, "Refused", [])
assert run_and_kill("-writable=n", "-monitor") == (0, "Terminated", ["1"])
log = subprocess.check_output(["ts-state", "log", "-since=1", "s.db"]).splitlines()
assert [json.loads(entry)["status"] for entry in log] == ["Refused", "Terminated"]
