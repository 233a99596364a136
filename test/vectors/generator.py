"""Writes a seeded Java program of small methods that use the Vector API. Driver.java runs them."""

import random
import re

from vectors.expressions import ALL, BITS, CLOSED, CONVERSIONS, OTHERS, Template

SHAPES = ("64", "128", "256", "512", "MAX")

# Each is defined only in the methods that name it, the first last.
VARIABLES = {
    "nonzero": "V nonzero = b.blend((T) -1, b.eq((T) 0));",
    "tail": "var tail = m.indexInRange(0, in.isFaulty ? 64 : left);",
    "a": "V a = V.fromArray(S, in.Ts, 0);",
    "b": "V b = V.fromArray(S, in.Ts, 64);",
    "c": "V c = V.fromArray(S, in.Ts, 3);",
    "small": "V small = V.fromArray(S, in.smallTs, 0);",
    "m": "var m = VectorMask.fromArray(S, in.booleans, 0);",
    "n": "var n = VectorMask.fromArray(S, in.booleans, 64);",
    "s": "var s = VectorShuffle.fromArray(S, in.map, 0).wrapIndexes();",
    "wild": "var wild = VectorShuffle.fromArray(S, in.smallints, 0);",
    "x": "T x = in.Ts[70];",
    "k": "int k = in.ints[9];",
    "j": "int j = in.isFaulty ? in.smallints[5] : in.map[5] % S.length();",
    "at": "int at = in.at;",
    "end": "int end = Inputs.LENGTH - left;",
    "endByte": "int endByte = Inputs.LENGTH - left * S.elementSize() / 8;",
    "left": "int left = in.map[6] % S.length();",
}


def vector_class(lane: str) -> str:
    return f"{lane.title()}Vector"


class Generator:
    def __init__(self, seed: int, release: int) -> None:
        self.dice = random.Random(seed)
        self.release = release
        self.constants = ""
        self.methods: list[tuple[str, str]] = []  # a title, and the source

    def _fitting(self, templates: list[Template], lane: str) -> list[str]:
        return [each.text for each in templates if lane in each.types and each.since <= self.release <= each.until]

    def _add(self, title: str, body: str, lane: str, shape: str, **more: str) -> None:
        for name, definition in VARIABLES.items():
            if re.search(rf"(?<![.\w]){name}\b", body):
                body = f"{definition}\n    {body}"
        words = {"S": f"{vector_class(lane)}.SPECIES_{shape}", "V": vector_class(lane), "T": lane, "Ts": f"{lane}s",
                 "smallTs": f"small{lane}s", **more}
        body = re.sub(r"\w+", lambda word: words.get(word[0], word[0]), body)
        body = body.replace("<U>", "U" if self.release >= 25 else "UNSIGNED_")
        self.methods.append((" ".join([lane, shape, title, *more.values()]), body))

    def add_operations(self, share: float) -> None:
        """Each template, for about that share of its types of lane."""
        for lane in ALL:
            for text in self._fitting(CLOSED + OTHERS, lane):
                if self.dice.random() < share:
                    body = f"{text}\n    return null;" if text.endswith(";") else f"return {text};"
                    self._add(text, body, lane, self.dice.choice(SHAPES))
            for text in self._fitting(CONVERSIONS, lane):
                for other in ALL:
                    if self.dice.random() < share:
                        self._add_conversion(text, lane, other)

    def _add_conversion(self, text: str, lane: str, other: str) -> None:
        size, other_size = self.dice.choice(SHAPES[:-1]), self.dice.choice(SHAPES[:-1])
        needed = int(size) * BITS[other] // BITS[lane]
        if "Q" in text:
            other_size = str(needed)
        if other_size not in SHAPES:
            return
        ratio = needed / int(other_size)
        part = self.dice.randrange(int(ratio)) if ratio >= 1 else -self.dice.randrange(int(1 / ratio))
        species = f"{vector_class(other)}.SPECIES_{other_size}"
        conversion = f"CONVERSION{len(self.methods)}"
        if "<REINTERPRET>" in text:
            self.constants += (f"  static final Conversion {conversion} = "
                               f"Conversion.ofReinterpret({lane}.class, {other}.class);\n")
        self._add(text, f"return {text.replace('<REINTERPRET>', conversion)};", lane, size, part=str(part),
                  **{"Q" if "Q" in text else "R": species})

    def add_flows(self, count: int) -> None:
        """Vectors and masks that meet in loops and branches, escape now and then, and are live where code is left."""
        for _ in range(count):
            lane = self.dice.choice(ALL)
            body = " ".join(self._statement(lane, 2) for _ in range(3))
            self._add("flow", f"{body}\n    return new Object[] {{a, b, c, m}};", lane, self.dice.choice(SHAPES))

    def _statement(self, lane: str, depth: int) -> str:
        dice = self.dice
        one, other = dice.sample("abc", 2)
        if depth == 0 or dice.random() < 0.2:
            return "\n    " + dice.choice([
                *[f"{one} = {dice.choice(self._fitting(CLOSED, lane))};"] * 6,
                f"{one} = {other};",
                f"m = {one}.compare(LE, {other}).or(n);",
                f"if (in.isRare()) in.keep({one});",
                f"if (in.isLate) in.keep(new Object[] {{{one}, m}});",
                f"if (in.isRare()) {one} = (V) in.echo({other});",
                f"{one}.intoArray(in.Ts, at);",
            ])
        first, second = (" ".join(self._statement(lane, depth - 1) for _ in range(2)) for _ in range(2))
        return "\n    " + dice.choice([
            f"for (int i{depth} = 0; i{depth} < (in.map[{depth}] & 7); i{depth}++) {{ {first} }}",
            f"for (int i{depth} = 0; i{depth} < 3; i{depth}++) {{ {first} {second} }}",
            f"if (in.booleans[{dice.randrange(99)}]) {{ {first} }} else {{ {second} }}",
            f"try {{ {first} in.Ts[at] = {one}.lane(0); }} catch (IndexOutOfBoundsException e{depth}) {{ {second} }}",
            f"synchronized (in) {{ {first} }}",
        ])

    def source(self) -> str:
        methods = "".join(f"  static Object subject{i}(Inputs in) {{\n    {body}\n  }}\n\n"
                          for i, (_, body) in enumerate(self.methods))
        runs = "".join(f'    driver.add("subject{i} {title}", Cases::subject{i});\n'
                       for i, (title, _) in enumerate(self.methods))
        return ("import static java.nio.ByteOrder.*;\nimport static jdk.incubator.vector.VectorOperators.*;\n"
                f"import jdk.incubator.vector.*;\n\npublic class Cases {{\n{self.constants}\n{methods}"
                "  public static void main(String[] args) {\n    Driver driver = new Driver();\n"
                f"{runs}    driver.run();\n  }}\n}}\n")
