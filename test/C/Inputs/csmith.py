"""usage: csmith.py FOLDER SEED COUNT [TIMEOUT]

Has Csmith make up programs, of 32 bits for an odd seed and of 64 for an even one, and GCC run them
under its sanitizers. Each is then made to assert that its checksum is not GCC's. The interpreter
must fail just there. So must the engines that work on lowered memory, unless their time runs out.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

SMALL = "--concise --no-argc --max-funcs 2 --max-block-depth 2 --max-block-size 3"
SMALL += " --max-expr-complexity 4 --max-array-dim 2 --max-array-len-per-dim 3"
SMALL += " --max-struct-fields 4 --max-union-fields 3"
# Csmith takes the addresses of packed members, which does no harm on x86.
GCC = "gcc -w -pipe -fsanitize=address,undefined -fno-sanitize=alignment -fno-sanitize-recover=all"
BATCH = 50

# In place of Csmith's own, whose checksum needs a table.
HEADER = """#include <stdint.h>
#include <limits.h>
#define STATIC static inline
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <csmith/safe_math.h>
static uint32_t crc32_context;
static void mix(uint64_t v) { crc32_context = (crc32_context * 33 ^ v) * 33 ^ v >> 32; }
#define transparent_crc(value, name, flag) mix(value)
#define crc32_gentab()
#define platform_main_begin()
#ifdef CHECKSUM
#define platform_main_end(sum, flag) assert((uint32_t)(sum) != CHECKSUM)
#else
#define platform_main_end(sum, flag) (printf("%d %u\\n", SEED, (uint32_t)(sum)), fflush(0))
#endif
"""

# A program that has not ended after 20 ms of its own is taken never to end.
RUNNER = """#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
static void run(int (*program)(void)) {
  struct itimerval limit = {.it_value.tv_usec = 20000};
  if (!fork()) setitimer(ITIMER_VIRTUAL, &limit, 0), _exit(program());
  wait(0);
}
"""


def run(command: str, folder: Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, check=check)


def find_checksums(seeds: range, width: int, folder: Path) -> dict[int, int]:
    """Of the programs that end, and in which the sanitizers find nothing."""
    for seed in seeds:
        run(f"csmith --seed {seed} {SMALL} -o {seed}.c", folder)
        run(f"{GCC} -m{width} -Dmain=main{seed} -DSEED={seed} -c {seed}.c", folder)
    calls = "".join(f"int main{seed}(void); run(main{seed});" for seed in seeds)
    (folder / "runner.c").write_text(f"{RUNNER} int main(void) {{ {calls} _exit(0); }}")
    run(f"{GCC} -m{width} runner.c {' '.join(f'{seed}.o' for seed in seeds)} -o runner", folder)
    lines = run("./runner", folder).stdout.splitlines()
    return {int(line.split()[0]): int(line.split()[1]) for line in lines}


def interpret(seed: int, width: int, checksum: int, folder: Path) -> str:
    lowering = run(f"ts-cc -m{width} -DCHECKSUM={checksum}u {seed}.c -o {seed}.tsir", folder, False)
    if lowering.returncode:
        return lowering.stderr
    report = run(f"ts-run -timeout=200 {seed}.tsir", folder, False)
    return "" if "error: assertion fails" in report.stderr else report.stderr or "another checksum"


def check_batch(seeds: range, width: int, folder: Path, timeout: str) -> Counter[str]:
    checksums = find_checksums(seeds, width, folder)
    tally = Counter({"made": len(seeds), f"run at {width} bits": len(checksums)})
    files = []
    for seed, checksum in checksums.items():
        if problem := interpret(seed, width, checksum, folder):
            print(f"{seed}.c, with the checksum {checksum}: {problem}")
            tally["wrong"] += 1
        else:
            files.append(f"{seed}.tsir")
    verify = f"ts-verify -j1 -format=json -engine=abstract,bmc -timeout={timeout} {' '.join(files)}"
    for file, line in zip(files, run(verify, folder, False).stdout.splitlines(), strict=True):
        result = json.loads(line)
        if result["verdict"] == "violates" and result["message"] == "assertion fails":
            tally["verified"] += 1
        elif result["verdict"] == "unknown" and result["reason"] == "timeout":
            tally["timed out"] += 1
        else:
            print(f"{file}: {line}")
            tally["wrong"] += 1
    return tally


def main(folder: Path, first: int, count: int, timeout: str) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "csmith.h").write_text(HEADER)
    tally: Counter[str] = Counter()
    for start in range(first, first + count, 2 * BATCH):
        for lowest in (start, start + 1):
            seeds = range(lowest, min(start + 2 * BATCH, first + count), 2)
            tally += check_batch(seeds, 32 if lowest % 2 else 64, folder, timeout)
        print(dict(tally), flush=True)
    return tally["wrong"] > 0 or tally["verified"] == 0


if __name__ == "__main__":
    limit = sys.argv[4] if len(sys.argv) > 4 else "5"
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), limit))
