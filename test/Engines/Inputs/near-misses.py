"""usage: near-misses.py FOLDER SEED COUNT ENGINE...

Makes up IR on integers of many widths, computes every state in which it can end, and asserts what
only the most extreme or the rarest of those breaks. So each proof is wrong, and an engine that
loses a single value gives one.
"""

import itertools
import json
import operator
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

WIDTHS = [3, 5, 8, 8, 16, 32, 63, 64, 65, 128]
MAX_STATES = 300


class Unsuitable(Exception):
    pass


def divide(a, b):
    return (abs(a) // abs(b) if b else -1) * (1 if (a < 0) == (b < 0) else -1)


SIGNED = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "div": divide,
    "rem": lambda a, b: a - divide(a, b) * b,
    "ashr": lambda a, b: a >> (b if 0 <= b < 256 else 256),
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "ge": operator.ge,
}
UNSIGNED = {
    "udiv": lambda a, b: a // b if b else -1,
    "urem": lambda a, b: a % b if b else a,
    "shl": lambda a, b: a << min(b, 256),
    "lshr": lambda a, b: a >> min(b, 256),
    "ult": operator.lt,
    "ule": operator.le,
}
TESTS = ["eq", "ne", "lt", "ge", "ult", "ule"]
ARITHMETIC = ["add", "add"] + [name for name in [*SIGNED, *UNSIGNED] if name not in TESTS]


def wrap(value, width):
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def put(state, index, value):
    return state[:index] + (value,) + state[index + 1 :]


class Generator:
    """Each method writes IR, and returns what that means.

    A value is its name with a function of the state; a statement maps a set of states to another.
    Variables 0 to 2 hold data, and 3 and 4 count the loops.
    """

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.width = self.dice.choice(WIDTHS)
        self.type = f"i{self.width}"
        self.lines = []

    def emit(self, kind, text):
        name = f"%t{len(self.lines)}"
        self.lines.append(f"{name}: {kind} = {text}")
        return name

    def number(self):
        edge = self.dice.choice([0, 0, 0, 1 << self.width - 1, 1 << self.width // 2, 128])
        return wrap(edge + self.dice.randint(-3, 7), self.width)

    def constant(self, number):
        return f"{number}:{self.type}", lambda state: number

    def variable(self, index):
        return self.emit(self.type, f"load $v{index}"), lambda state: state[index]

    def apply(self, name, left, right):
        def meaning(state):
            a, b = left[1](state), right[1](state)
            if name in SIGNED:
                return wrap(SIGNED[name](a, b), self.width)
            return wrap(UNSIGNED[name](a % (1 << self.width), b % (1 << self.width)), self.width)

        kind = "bool" if name in TESTS else self.type
        return self.emit(kind, f"{name} {left[0]}, {right[0]}"), meaning

    def narrowed(self, value):
        width, how = self.dice.choice([1, 2, min(8, self.width - 1)]), self.dice.choice("sz")
        name = self.emit(self.type, f"{how}ext " + self.emit(f"i{width}", "trunc " + value[0]))
        if how == "s":
            return name, lambda state: wrap(value[1](state), width)
        return name, lambda state: value[1](state) % (1 << width)

    def value(self, depth, names=ARITHMETIC):
        if depth == 0:
            return self.variable(self.dice.choice([0, 0, 1, 1, 2, 3, 4]))
        if names is ARITHMETIC and self.dice.random() < 0.15:
            return self.narrowed(self.value(depth - 1))
        left = self.value(self.dice.randrange(depth))
        right = self.value(depth - 1) if self.dice.random() < 0.4 else self.constant(self.number())
        return self.apply(self.dice.choice(names), left, right)

    def assign(self, index, value):
        self.lines.append(f"store $v{index}, {value[0]}")
        return lambda states: {put(state, index, value[1](state)) for state in states}

    def choose(self, index):
        low = self.number()
        high = min(low + self.dice.randint(1, 6), (1 << self.width - 1) - 1)
        choice = self.emit(self.type, "havoc")
        for test in (f"ge {choice}, {low}", f"le {choice}, {high}"):
            self.lines.append("assume " + self.emit("bool", test))
        self.lines.append(f"store $v{index}, {choice}")
        return lambda states: {put(s, index, v) for s in states for v in range(low, high + 1)}

    def branch(self, depth):
        name, holds = self.value(2, TESTS)
        label = f"^b{len(self.lines)}"
        self.lines += [f"br {name}, {label}.then, {label}.else", f"{label}.then:"]
        then = self.block(depth - 1)
        self.lines += [f"br {label}", f"{label}.else:"]
        otherwise = self.block(depth - 1)
        self.lines += [f"br {label}", f"{label}:"]
        return lambda states: then(set(filter(holds, states))) | otherwise(
            set(itertools.filterfalse(holds, states))
        )

    def loop(self, depth):
        counter, count, label = 2 + depth, self.dice.randint(1, 3), f"^b{len(self.lines)}"
        start = self.assign(counter, self.constant(0))
        self.lines += [f"br {label}", f"{label}:"]
        goes_on = self.apply("lt", self.variable(counter), self.constant(count))[0]
        self.lines += [f"br {goes_on}, {label}.body, {label}.end", f"{label}.body:"]
        body = self.block(depth - 1)
        step = self.assign(counter, self.apply("add", self.variable(counter), self.constant(1)))
        self.lines += [f"br {label}", f"{label}.end:"]
        return self.sequence([start] + [body, step] * count)

    def statement(self, depth):
        roll, index = self.dice.random(), self.dice.randrange(3)
        if depth and roll < 0.6:
            return self.branch(depth) if roll < 0.3 else self.loop(depth)
        return self.choose(index) if roll > 0.93 else self.assign(index, self.value(2))

    def block(self, depth):
        return self.sequence([self.statement(depth) for _ in range(self.dice.randint(1, 3))])

    @staticmethod
    def sequence(statements):
        def meaning(states):
            for statement in statements:
                states = statement(states)
                if len(states) > MAX_STATES:
                    raise Unsuitable
            return states

        return meaning

    def program(self):
        whole = self.sequence([self.choose(0), self.choose(1), self.block(2)])
        name, result = self.value(1)
        counts = Counter(sorted(map(result, whole({(0,) * 5}))))
        if len(counts) < 2:
            raise Unsuitable
        rarest = min(counts, key=counts.__getitem__)
        test, bound = self.dice.choice([("lt", max(counts)), ("gt", min(counts)), ("ne", rarest)])
        claim = self.emit("bool", f"{test} {name}, {bound}")
        slots = [f"local $v{index}: {self.type}" for index in range(5)]
        ending = [f'assert {claim}, "near miss"', "ret", "}\n"]
        return "\n".join(["tsir 2", "func @main() {", *slots, *self.lines, *ending])


def main():
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for seed in range(first, first + count):
        try:
            (folder / f"{seed}.tsir").write_text(Generator(seed).program())
        except Unsuitable:
            pass
    for engine in sys.argv[4:]:
        command = ["ts-verify", "-format=json", "-j1", "-timeout=1", f"-engine={engine}", folder]
        output = subprocess.run(command, capture_output=True, text=True).stdout
        records = [json.loads(line) for line in output.splitlines()]
        for record in records:
            assert record["verdict"] in ("violates", "unknown"), record
        print(engine, "refuted", sum(record["verdict"] == "violates" for record in records))


main()
