#!/usr/bin/python3
"""Checks two scripts through one `ts-verify -serve`, and runs those that are safe."""

import json
import subprocess

SCRIPTS = {"polite": "visits := visits + 1; output visits", "nosy": "output sec_pin + 1"}

state = {"version": 1, "variables": {"visits": 41, "sec_pin": 1234}}
pipe = subprocess.PIPE
with subprocess.Popen(["ts-verify", "-serve"], stdin=pipe, stdout=pipe, text=True) as server:
    assert server.stdin and server.stdout
    for name, source in SCRIPTS.items():
        request = {"id": name, "source": source, "run": True, "state": state}
        print(json.dumps(request), file=server.stdin, flush=True)
        answer = json.loads(server.stdout.readline())
        state = answer.get("state", state)
        print(answer["id"], answer["verdict"], answer.get("outputs", []))
