"""usage: machines.py FOLDER SEED COUNT

Makes up small readers of input, whose loops are short enough to unroll. The engines that merge
states or follow one cell must never contradict `bmc` on them.
"""

import json
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

NUMBERS = ["0", "1", "2", "3", "5", "-1", "'a'", "127", "200", "-128", "2147483647"]


class Generator:
    def __init__(self, seed):
        self.dice = random.Random(seed)

    def place(self):
        index = self.dice.choice(["i", "i", "0", "3", "n & 3", "c & 3"])
        return self.dice.choice(["c", "u", "x", "y", "n", f"text[{index}]", f"out[{index}]"])

    def value(self):
        pick = self.dice.choice
        a, b, number = self.place(), self.place(), pick(NUMBERS)
        mixed = [f"{a} + {number}", f"{a} & {number}", f"{a} >> 1", f"{a} - {b}", f"{a} < {b}"]
        return pick([a, a, number, number, "input()", *mixed])

    def test(self, depth=1):
        pick = self.dice.choice
        if depth and self.dice.random() < 0.3:
            return f"({self.test(0)} {pick(['&&', '||'])} {self.test(0)})"
        left = pick([self.place()] * 4 + [f"(unsigned)({self.place()} + {pick(NUMBERS)})"])
        right = pick([pick(NUMBERS)] * 3 + [self.place()])
        return f"{left} {pick(['<', '<=', '>', '==', '==', '!='])} {right}"

    def statement(self, depth):
        kind = self.dice.random()
        if depth == 0 or kind < 0.4:
            return self.dice.choice([f"{self.place()} = {self.value()};"] * 3 + ["n++;"])
        if kind < 0.5:
            return f"if ({self.test()}) {self.dice.choice(['break', 'continue', 'return 0'])};"
        then, otherwise = self.statement(depth - 1), self.statement(depth - 1)
        return f"if ({self.test()}) {{ {then} }} else {{ {otherwise} }}"

    def program(self):
        loops = ""
        for _ in range(2):
            body = " ".join(self.statement(2) for _ in range(3))
            loops += f"for (i = 0; i < 4; i++) {{ {body} }}\n"
        return f"""int input(void);
int main(void) {{
signed char c = 0, text[4]; unsigned char u = 0, out[4] = {{0}}; int i, x = input(), y = 0, n = 0;
for (i = 0; i < 4; i++) text[i] = input();
{loops}for (i = 0; i < 4; i++) if ({self.test(0)}) assert({self.test()} || {self.test(0)});
}}
"""


def verdicts(folder, engine, seconds):
    command = ["ts-verify", "-format=json", f"-engine={engine}", f"-timeout={seconds}", folder]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    results = [json.loads(line) for line in lines]
    assert all(r["verdict"] != "error" and "crash" not in r.get("reason", "") for r in results)
    return {r["file"]: r["verdict"] for r in results}


def main(folder, seeds):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for seed in seeds:
        (folder / f"{seed}.c").write_text(Generator(seed).program())
    expected = verdicts(folder, "bmc", 20)
    for engine, seconds in [("paths", 5), ("cells", 0.05)]:
        found = verdicts(folder, engine, seconds)
        print(engine, *(f"{v} {n}" for v, n in sorted(Counter(found.values()).items())))
        for path, verdict in found.items():
            if {verdict, expected[path]} == {"satisfies", "violates"}:
                sys.exit(f"{path}: {engine} says {verdict}")


if __name__ == "__main__":
    first, count = int(sys.argv[2]), int(sys.argv[3])
    main(Path(sys.argv[1]), range(first, first + count))
