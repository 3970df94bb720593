"""A slow request holds up no other, and killing its worker costs only its own answer."""

import json
import os
import signal
import subprocess
from pathlib import Path

CUBES = "if x*x*x + y*y*y + z*z*z == 33 then output sec_1 else skip endif"
pipe = subprocess.PIPE
command = ["ts-verify", "-serve", "-j2", "-policy=taint", "-timeout=600"]
server = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)


def send(name, source):
    print(json.dumps({"id": name, "source": source}), file=server.stdin, flush=True)


def receive():
    answer = json.loads(server.stdout.readline())
    return answer["id"], answer["verdict"]


send("slow", CUBES)
for n in range(30):
    send(n, "skip")
assert sorted(receive() for _ in range(30)) == [(n, "satisfies") for n in range(30)]

first = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()[0]
while len(os.listdir(f"/proc/{first}/task")) == 1:
    os.sched_yield()
os.kill(int(first), signal.SIGKILL)
assert receive() == ("slow", "unknown")
send("after", "output sec_1")
assert receive() == ("after", "violates")
assert server.communicate()[0] == "" and server.returncode == 0
