"""usage: models.py FOLDER SEED COUNT [FLAG...]

Makes up COUNT calls of each function of the library whose result follows from its arguments. What
a call gives, writes and leaves in errno must be the same in the interpreter as with glibc.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

PRELUDE = """#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static char out[96], *end, *p;
static double part;
static float partf;
static uint64_t sum;
static void mix(uint64_t number) { sum = (sum ^ sum >> 29) * 1000003 + number; }
static int64_t at(const void *place, const void *start) {
  return place ? (const char *)place - (const char *)start : -1;
}
static int sign(int number) { return (number > 0) - (number < 0); }
static int order(const void *a, const void *b) { return *(char *)a - *(char *)b; }
static uint64_t bits(double number) {
  union { double number; uint64_t bits; } both = {number == number ? number : 0.125};
  return both.bits;
}
static uint64_t wide(long double x) { return bits(x) + 3 * bits(x - (double)x); }
static void start(const char *text) {
  memset(out, '#', sizeof out);
  strcpy(out, text);
  sum = errno = 0, end = 0;
}
static uint64_t finish(uint64_t result) {
  for (uint64_t word, i = 0; i < sizeof out; i += sizeof word)
    memcpy(&word, out + i, sizeof word), mix(word);
  return mix(errno), mix(result), sum;
}
"""

# Each word after a $ is drawn afresh. `out` starts as a $text.
CALLS = """
strlen($text); strnlen($text, $size); at(strcpy(out, $text), out); at(stpcpy(out, $text), out)
at(strncpy(out, $text, $size), out); at(strcat(out, $text), out)
at(strncat(out, $text, $size), out); at(memset(out, $byte, $size), out)
at(memmove(out + $size, out + $size, $size), out); at(memcpy(out + 20, out, $size), out)
at(mempcpy(out + 20, out, $size), out); bcopy(out, out + $size, $size), 0; bzero(out, $size), 0
explicit_bzero(out, $size), 0; sign(memcmp(out, out + $size, $size))
at(memchr(out, $byte, $size), out); at(memrchr(out, $byte, $size), out)
sign(strcmp(out, $text)); sign(strncmp(out, $text, $size)); sign(strcasecmp(out, $text))
sign(strncasecmp(out, $text, $size)); at(strchr(out, $byte), out); at(strrchr(out, $byte), out)
strspn(out, $text); strcspn(out, $text); at(strpbrk(out, $text), out); at(strstr(out, $text), out)
mix(at(strtok(out, $text), out)), at(strtok(0, $text), out)
mix(at(strtok_r(out, $text, &end), out)), at(strtok_r(0, $text, &end), out)
end = out, mix(at(strsep(&end, $text), out)), at(end, out)
p = strdup($text), strcpy(out, p), free(p), 0; p = strndup($text, $size), strcpy(out, p), free(p), 0
p = realloc(calloc(9, 2), 18 + $size), memcpy(out, p, 18), free(p), 0
qsort(out, $size, 1, order), 0
qsort(out, 9, 1, order), !bsearch(&(char){$byte}, out, 9, 1, order)
htons($int); ntohs($int); htonl($int); ntohl($int); div($int, 7).quot; ldiv($int, -3).rem
abs($int); toupper($character); tolower($character); atoi("-" $digits); atol($digits)
atoll($numeral); sprintf(out, $format); snprintf(out, $size, $format)
wide($long $operator $long); bits((float)$long); (int64_t)$small; bits((float)$integer)
bits((double)(uint64_t)$integer); wide((long double)$integer)
"""
for name in "upper lower alpha digit alnum xdigit space blank cntrl print graph punct".split():
    CALLS += f"!is{name}($character); !((*__ctype_b_loc())[$character] & _IS{name})\n"
for name in "l ll ul ull imax umax".split():
    CALLS += f"p = $numeral, mix(strto{name}(p, &end, $base)), at(end, p)\n"
for f, x in (("", "$double"), ("f", "$float")):
    for name in "trunc floor ceil round rint nearbyint sqrt fabs".split():
        CALLS += f"bits({name}{f}({x}))\n"
    CALLS += "".join(f"{name}{f}($small)\n" for name in ("lrint", "lround", "llrint", "llround"))
    CALLS += f"bits(fmin{f}({x}, {x}) + 0); bits(fmax{f}({x}, {x}) + 0); bits(fmod{f}({x}, {x}))\n"
    CALLS += f"bits(fdim{f}({x}, {x})); mix(bits(modf{f}({x}, &part{f}))), bits(part{f})\n"
    CALLS += f"bits({x} $operator {x}); fpclassify({x}); {x} $comparison {x}\n"

# Not the x87's wider rounding; and the kernel's headers, which serve both widths.
FOR_32_BITS = ["-msse2", "-mfpmath=sse", "-idirafter/usr/include/x86_64-linux-gnu"]
EDGES = "0.0 0.5 1.0 1.5 2.5 0.1 3.0 7.25 0x1p23 0x1p52 0x1.fffffep127 0x1p-149 INFINITY NAN"


class Arguments:
    """Each method draws the source of one kind."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.pick = self.dice.choice

    def text(self) -> str:
        letters = ["a", "a", "b", "B", ",", "\\351"]
        return '"' + "".join(self.dice.choices(letters, k=self.dice.randrange(7))) + '"'

    def byte(self) -> str:
        return self.pick(["'a'", "'b'", "','", "'#'", "0", "-23", "233", "256 + 'a'"])

    def size(self) -> str:
        return str(self.dice.randrange(10))

    def character(self) -> str:
        return str(self.dice.randint(-1, self.pick([127, 127, 255])))

    def int(self) -> str:
        return str(self.dice.randrange(-(2**31) + 1, 2**31) >> self.dice.randrange(32))

    def integer(self) -> str:
        return f"(int64_t){self.dice.getrandbits(64) >> self.pick([0, 0, 9, 38, 60, 64])}u"

    def digits(self) -> str:
        return f'"{self.dice.getrandbits(self.dice.randint(1, 31))}"'

    def base(self) -> str:
        return self.pick("0 0 0 10 10 10 16 16 8 2 36 1 37".split())

    def numeral(self) -> str:
        number = max(2 ** self.pick([0, 4, 31, 32, 63, 64, 70]) + self.dice.randint(-1, 1), 0)
        digits = self.pick([f"{number}"] * 3 + [f"0x{number:x}", f"0{number:o}", "0x", "Zz", ""])
        return f'"{self.pick(["", "", " "])}{self.pick(["", "-", "+"])}{digits}{self.pick("g .")}"'

    def format(self) -> str:
        letter = self.pick("ddiuxXocs")
        flags = "".join(self.dice.sample("-" if letter in "cs" else "-+ 0#", self.pick([0, 1])))
        flags += self.pick(["", "", "0"]) if letter not in "cs" else ""
        amounts = self.pick(["", "", "3", "12", "*"])
        amounts += "" if letter == "c" else self.pick(["", "", ".", ".0", ".4", ".*"])
        length, cast = self.pick(
            [("", "int"), ("h", "int"), ("hh", "int"), ("l", "long"), ("ll", "long long")]
        )
        given = [str(self.dice.randint(-9, 9)) for _ in range(amounts.count("*"))]
        given.append({"s": self.text(), "c": "'k'"}.get(letter, f"({cast}){self.integer()}"))
        field = flags + amounts + ("" if letter in "cs" else length) + letter
        return f'"{self.pick(["", "<", "%%"])}%{field}{self.pick(["", "> "])}", {", ".join(given)}'

    def operator(self) -> str:
        return self.pick("+-*/")

    def comparison(self) -> str:
        return self.pick("< <= > >= == !=".split())

    def real(self, kind: str) -> str:
        """One that no compiler can fold."""
        number = self.pick([self.pick(EDGES.split()), self.dice.uniform(0, 99).hex()])
        return f"({kind} volatile){{{self.pick(['', '-'])}{number}}}"

    def double(self) -> str:
        return self.real("double")

    def float(self) -> str:
        return self.real("float")

    def long(self) -> str:
        return self.real("long double")

    def small(self) -> str:
        return f"(double volatile){{{self.dice.randint(-40, 40) / 4}}}"


def main(folder: Path, seed: int, count: int, flags: list[str]) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    draw = Arguments(seed)
    calls = [
        re.sub(r"\$(\w+)", lambda word: getattr(draw, word[1])(), f"start($text), finish(({call}))")
        for call in re.split(r"; |\n", CALLS.strip())
        for _ in range(count)
    ]

    def write(name: str, lines: list[str]) -> Path:
        (folder / name).write_text(PRELUDE + "int main(void) {\n" + "\n".join(lines) + "\n}\n")
        return folder / name

    native = write("native.c", [f'printf("%" PRIu64 "\\n", ({call}));' for call in calls])
    extra = FOR_32_BITS if "-m32" in flags else []
    build = ["gcc", "-w", "-fno-builtin", *flags, *extra, native, "-lm", "-o", folder / "native"]
    subprocess.run(build, check=True)
    sums = subprocess.check_output(folder / "native", text=True).split()
    checks = [f"assert(({call}) == {total}u);" for call, total in zip(calls, sums, strict=True)]
    # Failing at the last line shows that the run was not cut short.
    model = write("model.c", [*checks, "reach_error();"])
    command = ["ts-run", "-no-malloc-may-fail", "-timeout=200", "-max-steps=100000000", *flags]
    report = subprocess.run([*command, model], capture_output=True, text=True).stderr
    print(f"{len(calls)} calls\n{report}")
    return "reach_error() is reached" not in report


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]))
