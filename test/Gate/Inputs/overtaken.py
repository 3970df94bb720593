"""Runs that wait for the lock while the state changes under them."""

import json
import sqlite3
import subprocess
import time
from pathlib import Path


def overtake(script, flags, change, runs=1):
    """The answers of runs that read the state before `change` and commit after it."""
    Path("s.tinyscript").write_text(script)
    writer = sqlite3.connect("s.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    writer.execute(change)
    command = ["ts-run", "-verified", "-format=json", "-timeout=200", "-state=s.db", *flags]
    waiting = [
        subprocess.Popen([*command, "s.tinyscript"], stdout=subprocess.PIPE) for _ in range(runs)
    ]
    # A run that starts later than this meets no conflict, and must give the same answer.
    time.sleep(0.5)
    writer.execute("COMMIT")
    writer.close()
    return [json.loads(run.communicate()[0]) for run in waiting]


subprocess.run(["ts-state", "set", "s.db", "n=1", "copy=0", "sec_pin=1234"], check=True)

(answer,) = overtake("n := n + 1; output n", [], "UPDATE variables SET value = 5 WHERE name = 'n'")
assert (answer["committed"], answer["outputs"]) == (True, ["6"]), answer

# The proof was about the old value.
LEAK = "if n == 7 then output sec_pin else copy := n endif"
(answer,) = overtake(LEAK, [], "UPDATE variables SET value = 7 WHERE name = 'n'")
assert (answer["status"], answer["committed"]) == ("Refused", False), answer
assert "1234" not in json.dumps(answer), answer

# Twins that change nothing that they read conflict only by their key.
first, second = overtake("output n", ["-user=ann", "-key=k"], "SELECT 1", runs=2)
assert first["committed"] and first["revision"] == second["revision"], (first, second)
