"""usage: promises.py FIRST_SEED SEQUENCES

Runs sequences of generated scripts through the gate in two worlds that differ only in secrets,
and checks the gate's promises on the answers and the states.
"""

import json
import random
import subprocess
import sys
from collections import Counter

PUBLIC, SECRET = ["a", "b", "c"], ["sec_p", "sec_q", "sec_r"]
OTHERS = ["t", "u", "sec_new", "x", "sec_x"]
PRESERVED = ["a + b == 20", "a >= 0", "sec_q + sec_r == 12", "sec_q >= 0"]
RELEASES = ["x == sec_p", "sec_p > 3"]
seen = Counter()


def name(dice):
    return dice.choice(PUBLIC * 2 + SECRET + ["x", "sec_x"] + OTHERS * (dice.random() < 0.2))


def term(dice):
    atom = name(dice) if dice.random() < 0.6 else str(dice.randint(0, 3))
    return dice.choice([atom, atom, f"{atom} + {name(dice)}", f"{atom} + 0 * {name(dice)}"])


def test(dice):
    return dice.choice([*RELEASES, f"{name(dice)} {dice.choice(['<', '=='])} {term(dice)}"])


def statement(dice, depth):
    payer, payee = dice.sample(dice.choice([["a", "b"], ["sec_q", "sec_r"]]), 2)
    target = dice.choice(PUBLIC + SECRET + OTHERS)
    simple = [
        f"{target} := {term(dice)}",
        f"{payer} := {payer} + 0 * {name(dice)}",
        f"if {payer} > 0 then {payer} := {payer} - 1; {payee} := {payee} + 1 else skip endif",
        f"output {term(dice)}",
        dice.choice(["skip", "skip", "abort"]),
    ]
    if depth == 0 or dice.random() < 0.6:
        return dice.choice(simple)
    first, second = statement(dice, depth - 1), statement(dice, depth - 1)
    if dice.random() < 0.15:
        return f"i := 0; while i < 2 && {test(dice)} do {dice.choice(simple)}; i := i + 1 done"
    return f"if {test(dice)} then {first} else {dice.choice([first, second, 'skip'])} endif"


def make_options(dice):
    options = {
        "preserve": dice.sample(PRESERVED, dice.randint(0, 3)),
        "post": dice.sample(["c >= 0", "b >= old(b)"], dice.randint(0, 1)),
        "invariant": dice.sample(["c >= 0", "c < 50"], dice.randint(0, 1)),
        "arguments": ["x", "sec_x"],
    }
    for key in "writable", "shared", "readable", "public":
        if dice.random() < 0.3:
            options[key] = dice.sample(PUBLIC, 2) + ([] if key == "public" else SECRET[1:])
    if "readable" in options:
        options["readable"].append("c")
    if dice.random() < 0.7:
        options["policy"] = ["noninterference", "runtime"] + ["taint"] * dice.randint(0, 1)
        options["declassify"] = dice.sample(RELEASES, dice.randint(0, 1))
    return options


def run(server, source, state, arguments, options):
    request = {"id": 0, "source": source, "run": True, "state": state}
    request |= {"arguments": arguments, "options": options}
    print(json.dumps(request), file=server.stdin, flush=True)
    answer = json.loads(server.stdout.readline())
    assert answer["verdict"] in ("satisfies", "violates"), (request, answer)
    for result in answer["results"]:
        del result["seconds"]
    return answer, answer.pop("state", state)


def values(state):
    return {key: int(entry["value"]) for key, entry in state["variables"].items()}


def holds(rule, variables):
    return eval(rule, {}, variables)


def make_world(dice):
    share = dice.randint(0, 12)
    start = {"a": 5, "b": 15, "c": 2, "sec_q": share, "sec_r": 12 - share}
    start["sec_p"] = dice.randint(0, 7)
    entries = {k: {"value": str(v), "tainted": k in SECRET} for k, v in start.items()}
    return {"version": 1, "variables": entries}


def check_run(server, before, after, arguments, options):
    assert all(holds(rule, values(after)) for rule in options["preserve"] + options["invariant"])
    for key, entry in after["variables"].items():
        if key != "#stdout" and entry != before["variables"].get(key):
            assert all(key in options.get(right, [key]) for right in ("writable", "shared")), key
            assert key not in arguments
        assert not (entry["tainted"] and key in options.get("public", []))
    assert run(server, "skip", after, arguments, options)[0]["status"] == "Terminated"


def start_server():
    return subprocess.Popen(["ts-verify", "-serve", "-j1"], stdin=-1, stdout=-1, text=True)


def check_sequence(dice, servers):
    options, worlds = make_options(dice), [make_world(dice), make_world(dice)]
    compares = "policy" in options
    for _ in range(12):
        source = "; ".join(statement(dice, 2) for _ in range(dice.randint(1, 2)))
        guess, answers, releases = dice.randint(0, 7), [], []
        for n, before in enumerate(worlds):
            arguments = {"x": guess, "sec_x": dice.randint(0, 7)}
            answer, worlds[n] = run(servers[n], source, before, arguments, options)
            answers.append(answer)
            given = values(before) | arguments
            releases.append([holds(rule, given) for rule in options.get("declassify", [])])
            seen[answer["status"]] += 1
            try:
                if answer["committed"]:
                    check_run(servers[n], before, worlds[n], arguments, options)
            except AssertionError as fault:
                raise AssertionError((source, options, before)) from fault
        # Once a release has told them apart, the worlds may go their own ways.
        compares &= releases[0] == releases[1]
        assert not compares or answers[0] == answers[1], (source, options, answers)
        seen["compared"] += compares and answers[0]["committed"]


first, count = map(int, sys.argv[1:])
for seed in range(first, first + count):
    with start_server() as one, start_server() as other:
        check_sequence(random.Random(seed), [one, other])
print(dict(seen))
assert all(seen[kind] > count for kind in ("Terminated", "Refused", "compared"))
assert seen["Aborted"]
