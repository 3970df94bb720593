"""A full disk, held locks, foreign files and a careless parent process."""

import fcntl
import json
import os
import resource
import signal
import sqlite3
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HUGE = "n := n + 1; x := 3;" + "x := x * x;" * 15 + ";".join(f"v{i} := x" for i in range(40))


def run(state, script, *flags, **process):
    command = ["ts-run", "-verified", "-format=json", f"-state={state}", *flags, "-"]
    done = subprocess.run(command, input=script, text=True, capture_output=True, **process)
    return done.returncode, json.loads(done.stdout or "{}")


def fresh(state):
    subprocess.run(["ts-state", "set", state, "n=0"], check=True)


def counter(state):
    return run(state, "output n", "-dry-run")[1]["outputs"]


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))


def be_careless():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    os.close(1)
    os.close(2)


for state in "full.json", "full.db":
    fresh(state)
    status, answer = run(state, HUGE + "; output n", preexec_fn=limit_files)
    assert (status, answer["status"]) == (2, "Invalid") and "outputs" not in answer, answer
    assert "File too large" in answer["reason"], answer
    assert counter(state) == ["0"] and not list(Path().glob("*.new*"))
    assert run(state, HUGE)[0] == 0 and counter(state) == ["1"]
    assert run(state, "n := 7; output n", preexec_fn=be_careless)[0] == 0
    assert counter(state) == ["7"]

# A writer that keeps the lock costs others their timeout, and readers nothing.
fresh("held.json")
fresh("held.db")
with open("held.json.lock") as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)
    writer = sqlite3.connect("held.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    for state in "held.json", "held.db":
        status, answer = run(state, "n := 1; output n", "-timeout=0.5")
        assert (status, answer["committed"], answer["outputs"]) == (3, False, []), answer
        assert subprocess.check_output(["ts-state", "show", state]) == b"n = 0\n"
    writer.close()

# A run whose value or taint changes while it waits for the lock is checked anew.
for change, status in [("value = '0'", 1), ("tainted = 1", 1), ("value = '2'", 0)]:
    subprocess.run(["ts-state", "set", "-tainted=false", "held.db", "m=1"], check=True)
    writer = sqlite3.connect("held.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(run, "held.db", "m := m - 1; output m", "-post=m >= 0")
        time.sleep(0.3)
        writer.execute(f"UPDATE variables SET {change} WHERE name = 'm'")
        writer.execute("COMMIT")
    writer.close()
    assert waiting.result()[0] == status, waiting.result()
    assert waiting.result()[1]["outputs"] == ([] if status else ["1"])

# An import does not overwrite what was stored while it waited for the lock.
Path("seed.json").write_text('{"version": 1, "variables": {"n": 1}}')
for state in "late.json", "late.db":
    fresh(state)
    subprocess.run(["ts-state", "unset", state, "n"], check=True)
with open("late.json.lock") as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)
    writer = sqlite3.connect("late.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    imports = {
        state: subprocess.Popen(["ts-state", "import", "seed.json", state], stderr=subprocess.PIPE)
        for state in ("late.json", "late.db")
    }
    time.sleep(0.3)
    Path("next.json").write_text('{"version": 1, "variables": {"n": 9}}')
    os.rename("next.json", "late.json")
    writer.execute("INSERT INTO variables VALUES('n', '9', 0)")
    writer.execute("COMMIT")
    writer.close()
for state, late in imports.items():
    assert b"already has variables" in late.communicate()[1] and counter(state) == ["9"]

# One who does not read the outputs holds up no one.
for state in "held.json", "held.db":
    command = ["ts-run", f"-state={state}", "-"]
    slow = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    slow.stdin.write(b"n := 5; i := 0; while i < 200000 do output i; i := i + 1 done")
    slow.stdin.close()
    assert slow.stdout.read(1) == b"0"
    assert run(state, "n := n + 1; output n")[1]["outputs"] == ["6"]
    slow.kill()
    slow.wait()

for setup, complaint in [
    ("PRAGMA user_version = 2", "format version 2 is unknown"),
    ("PRAGMA application_id = 0", "not a state of ts"),
    ("UPDATE variables SET value = '1.5'", "the row for 'n'"),
]:
    Path("odd.db").unlink(missing_ok=True)
    fresh("odd.db")
    editor = sqlite3.connect("odd.db", isolation_level=None)
    editor.execute(setup)
    editor.close()
    status, answer = run("odd.db", "output n")
    assert status == 2 and complaint in answer["reason"], answer

fresh("kept.json")
os.chmod("kept.json", 0o444)
status, answer = run("kept.json", "n := 1")
assert status == 2 and "read-only" in answer["reason"] and counter("kept.json") == ["0"]

# The owner, user 12345, the group, the mask and the rest, in the kernel's form.
ENTRIES = [(1, 6, -1), (2, 4, 12345), (4, 0, -1), (0x10, 4, -1), (0x20, 0, -1)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)
group = 12345 if os.geteuid() == 0 else os.getegid()
os.chown("kept.json", -1, group)
os.chmod("kept.json", 0o640)
try:
    os.setxattr("kept.json", "system.posix_acl_access", ACL)
except OSError:
    ACL = None
assert run("kept.json", "n := 1")[0] == 0 and os.stat("kept.json").st_gid == group
assert not ACL or os.getxattr("kept.json", "system.posix_acl_access") == ACL
