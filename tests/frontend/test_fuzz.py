"""The front end survives damaged kernels, and the twin of any that still compiles compiles too.

SEEDS=100-2000 in the environment tries more."""
import os
import random
import re

from support import BUILD, SOURCE, Case

KERNELS = [SOURCE / "tests" / name for name in [
    "frontend/rewrite/accesses.cl", "frontend/rewrite/loops.cl", "frontend/rewrite/pointers.cl",
    "frontend/rewrite/images.cl", "instrument/twin/races/races.cl", "instrument/twin/races/barriers.cl"]]
OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", "&&", "||", "<", "==", ",", "=", "+=", "/="]
WRAPPERS = ["({})", "(0, {})", "(1 ? {0} : {0})", "(*&{})", "(&{})[0]", "{}++", "--{}", "sizeof({})", "({{ {}; }})",
            "(long){}", "!{}", "({0} = {0})", "(__typeof__({0})){{{0}}}"]
PREFIXES = ["if (bug) ", "while (bug) ", "for (int z = 0; z < bug; z++) ", "switch (bug) case 1: ", "again: ",
            "if (bug) return; else ", "\n#pragma unroll\nfor (;;) "]
NOISE = ["\0", "\ufeff", "\\\n", "/*", '"', "{", "}", "(", "\n#if 0\n", "\n#line 0\n", "\r", "??/"]
ALL_CHECKS = "2047"


def damage(text, chance):
    """Mostly in ways that leave it valid, since only that reaches the rewriter."""
    pattern, replace = chance.choices([
        (r"(?<= )[-+*/%&|<>=]+(?= )", lambda old: chance.choice(OPERATORS)),
        (r"(?<=[\[(=+] )\w+(\[\w+\])?|(?<=\[)\w+", lambda old: chance.choice(WRAPPERS).format(old)),
        (r"(?<= )[a-z]\w*(?=[\[;)])", lambda old: chance.choice(re.findall(r"\w+(?=[\[,])", text))),
        (r"(?m)(?<=^    )(?=\S)", lambda old: chance.choice(PREFIXES)),
        (r"(?m)^    .*;.*\n", lambda old: old * chance.choice([0, 2])),
        (r"\b\d+\b", lambda old: chance.choice(["0", "-1", "2147483647", "0xffffffffffffffff", "1.5f"])),
        (r"\b", lambda old: chance.choice(NOISE)),
    ], [4, 8, 3, 4, 2, 2, 1])[0]
    match = chance.choice(list(re.finditer(pattern, text)))
    return text[:match.start()] + replace(match[0]) + text[match.end():]


class Fuzz(Case):
    def frontend(self, *words):
        result = self.call(BUILD / "focal-frontend", *words, status=None, errors="replace")
        self.assertIn(result.returncode, (0, 1), result.stderr)
        self.assertEqual(result.stderr, "")
        return result

    def has_twin(self, text, chance):
        path = self.write("k.cl", text)
        facts = self.frontend(path)
        if facts.returncode or not (names := re.findall(r'(?m)^ +kernel "(\w+)"', facts.stdout)):
            return False
        twin = self.frontend("--twin", chance.choice(names), "--checks", ALL_CHECKS,
                             "--stable", str(chance.getrandbits(6)), *chance.choice([[], ["--pocl"]]), path)
        if not twin.returncode:
            built = self.frontend(self.write("twin.cl", twin.stdout), "-w")
            self.assertEqual(built.returncode, 0, built.stdout[-2000:])
        return not twin.returncode

    def test_damaged_kernels(self):
        first, last = map(int, os.environ.get("SEEDS", "1-30").split("-"))
        twins = 0
        for seed in range(first, last + 1):
            with self.subTest(seed=seed):
                chance = random.Random(seed)
                text = chance.choice(KERNELS).read_text()
                for _ in range(chance.randint(1, 3)):
                    text = damage(text, chance)
                twins += self.has_twin(text, chance)
        self.assertGreaterEqual(twins, (last - first) // 5)
