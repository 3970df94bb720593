"""usage: kills.py STATE SEED REQUESTS

Eight writers each send that many requests, while their workers and servers are killed at random.
Each request adds to a counter that all share and to a variable of its own, so the state tells
which were applied, and how often. On a database, one that got no answer is sent again by its key.
"""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

STATE, SEED, REQUESTS = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
IS_DATABASE = STATE.endswith(".db")
WRITERS, WINDOW = 8, 4
NAMES = [[f"r{writer}_{n}" for n in range(REQUESTS)] for writer in range(WRITERS)]
servers = [None] * WRITERS
answers = {}
kills = Counter()


def make_request(name):
    source = f"total := total + 1; {name} := {name} + 1; output total"
    request = {"id": name, "source": source, "run": True, "state-file": STATE}
    return json.dumps(request | ({"key": name} if IS_DATABASE else {})).encode() + b"\n"


def write(writer):
    unsent = NAMES[writer][::-1]
    while unsent:
        command = ["ts-verify", "-serve", "-j1", "-timeout=600"]
        server = subprocess.Popen(command, stdin=-1, stdout=-1, bufsize=0)
        servers[writer], waiting = server, []
        try:
            while unsent or waiting:
                while unsent and len(waiting) < WINDOW:
                    waiting.append(unsent.pop())
                    server.stdin.write(make_request(waiting[-1]))
                line = server.stdout.readline()
                if not line.endswith(b"\n"):
                    break
                answer = json.loads(line)
                name = answer["id"]
                waiting.remove(name)
                assert answers.setdefault(name, answer) is answer
        except BrokenPipeError:
            pass
        server.stdin.close()
        server.wait()
        unsent += waiting if IS_DATABASE else []


def kill_something(dice):
    server = dice.choice(servers)
    if not server or server.poll() is not None:
        return
    if dice.random() < 0.1:
        kills["servers"] += 1
        return server.kill()
    try:
        for worker in Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split():
            os.kill(int(worker), signal.SIGKILL)
            kills["workers"] += 1
    except OSError:
        pass


def ts_state(*words):
    lines = subprocess.check_output(["ts-state", *words, "-format=json"]).splitlines()
    return [json.loads(line) for line in lines]


names = [name for own in NAMES for name in own]
subprocess.run(["ts-state", "set", STATE, *(f"{n}=0" for n in ["total", *names])], check=True)
threads = [threading.Thread(target=write, args=(n,)) for n in range(WRITERS)]
failures = []
threading.excepthook = failures.append
for thread in threads:
    thread.start()
dice = random.Random(SEED)
seen = 0
while any(thread.is_alive() for thread in threads):
    time.sleep(dice.uniform(0, 0.002))
    # Kills keep pace with the answers, so that a slow machine still gets through.
    if len(answers) > seen:
        seen = len(answers)
        kill_something(dice)
assert not failures, failures

state = {row["name"]: int(row["value"]) for row in ts_state("show", STATE)}
applied = {name for name in names if state[name]}
assert all(state[name] == 1 for name in applied), "a run was applied twice"
assert state["total"] == len(applied), "an update was lost"
for name, answer in answers.items():
    assert answer.get("status") != "Unknown", answer
    assert answer.get("committed", False) == (name in applied), answer
    assert (answer.get("status") == "Terminated") == (name in applied), answer
totals = [int(answers[name]["outputs"][0]) for name in applied if name in answers]
assert len(set(totals)) == len(totals), "two runs saw one state"

if IS_DATABASE:
    log = [entry for entry in ts_state("log", STATE)[1:] if entry["committed"]]
    assert sorted(entry["id"] for entry in log) == sorted(applied)
    for position, entry in enumerate(log, 1):
        assert answers[entry["id"]]["revision"] == entry["revision"]
        assert answers[entry["id"]]["outputs"] == [str(position)]
assert kills["workers"] and applied
print(f"{len(applied)} of {len(names)} applied; killed {dict(kills)}")
