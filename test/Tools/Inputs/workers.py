"""Kills ts-verify, or its worker, in the middle of a query that never ends."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def eventually(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.01)
    raise SystemExit("waited in vain")


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0]
    except OSError:
        return "Z"


def start():
    command = ["ts-verify", "-timeout=600", "-policy=taint,runtime", sys.argv[1]]
    parent = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
    worker = int(eventually(lambda: children.read_text().split())[0])
    # The solver's watchdog thread shows that the query is under way.
    eventually(lambda: len(os.listdir(f"/proc/{worker}/task")) > 1)
    return parent, worker


signal.signal(signal.SIGINT, lambda *_: None)  # Or children inherit it ignored from a batch job.
for how in (signal.SIGINT, signal.SIGKILL):
    parent, worker = start()
    parent.send_signal(how)
    parent.wait()
    eventually(lambda: state_of(worker) == "Z")

parent, worker = start()
os.kill(worker, signal.SIGKILL)
report = parent.communicate()[0]
assert "taint: unknown (the worker crashed or was killed)" in report, report
assert "runtime: satisfies" in report and parent.returncode == 3, report
