"""What the generated programs do with the Vector API.

In a template, S is a species, V its class of vectors and T its lanes' type. The vectors a, b and c have edge values
in them, `small` only small whole numbers, and `nonzero` no zero. m and n are masks, s is a shuffle that is in range and
`wild` one that is not. x is a scalar, k any int, and j an int that is nearly always a lane's index. `at` and `end` are
places in the arrays: the first nearly always has room for a vector, and the second for the lanes of the mask `tail`.
`endByte` is the same in an array of bytes.
"""

from dataclasses import dataclass

INTEGERS = ("byte", "short", "int", "long")
FLOATS = ("float", "double")
ALL = INTEGERS + FLOATS
BITS = {"byte": 8, "short": 16, "int": 32, "long": 64, "float": 32, "double": 64}


@dataclass
class Template:
    text: str  # an expression, or statements that store
    types: tuple[str, ...] = ALL
    since: int = 17
    until: int = 99


def _each(form: str, names: str, types: tuple[str, ...] = ALL, since: int = 17) -> list[Template]:
    return [Template(form.replace("@", name), types, since) for name in names.split()]


def _lanewise(arity: int, names: str, types: tuple[str, ...], since: int = 17) -> list[Template]:
    operands = ["", ", b", ", b, c"][arity - 1]
    return [*_each(f"a.lanewise(@{operands})", names, types, since),
            *_each(f"a.lanewise(@{operands}, m)", names.split()[0], types, since)]


# These give a vector of the species, and raise nothing, so they can be combined.
CLOSED = [
    *_lanewise(1, "NEG ABS", ALL),
    *_lanewise(1, "NOT ZOMO", INTEGERS),
    *_lanewise(1, "SQRT", FLOATS),
    *_lanewise(1, "BIT_COUNT LEADING_ZEROS_COUNT TRAILING_ZEROS_COUNT REVERSE REVERSE_BYTES", INTEGERS, 21),
    *_lanewise(2, "ADD SUB MUL MIN MAX", ALL),
    *_lanewise(2, "DIV", FLOATS),
    *_lanewise(2, "AND OR XOR AND_NOT FIRST_NONZERO", INTEGERS),
    *_lanewise(2, "LSHL ASHR LSHR ROL ROR", INTEGERS),
    *_lanewise(2, "COMPRESS_BITS EXPAND_BITS", ("int", "long"), 21),
    *_lanewise(2, "SADD SSUB SUADD SUSUB UMIN UMAX", INTEGERS, 25),
    *_lanewise(3, "FMA", FLOATS),
    *_lanewise(3, "BITWISE_BLEND", INTEGERS),
    *_each("a.lanewise(@, (T) k)", "LSHL ASHR LSHR ROL ROR", INTEGERS),
    *_each("a.lanewise(@, (T) k, m)", "LSHR", INTEGERS),
    *_each("a.@", "add(x) blend(b,m) blend(x,n) rearrange(s) rearrange(s,m) rearrange(wild,b) addIndex(1)"),
    *_each("a.@", "compress(m) expand(m)", since=21),
    *_each("V.@", "broadcast(S,x) zero(S)"),
    Template("a.div(nonzero)", INTEGERS),
    Template("a.blend(c, a.compare(LT, b).and(m).or(n.not()))"),
]

OTHERS = [
    *_each("a.@", "div(b) div(b,m) div(x) div((T)7)", INTEGERS),
    *_each("a.compare(@, b)", "EQ NE LT LE GT GE"),
    *_each("a.compare(@, b)", "<U>LT <U>LE <U>GT <U>GE", INTEGERS),
    *_each("a.compare(@)", "GE,x LT,b,m"),
    *_each("a.test(@)", "IS_DEFAULT IS_NEGATIVE"),
    *_each("a.test(@)", "IS_NAN IS_FINITE IS_INFINITE", FLOATS),
    Template("a.lanewise(FIRST_NONZERO, b)", FLOATS),
    # These need not agree in the last bit, so each is compared with Math's as it runs.
    *[Template(f"Driver.isClose(a.lanewise({name.upper()}), a, a, (u, v) -> Math.{name}(u))", FLOATS)
      for name in "sin cos tan asin acos atan sinh cosh tanh exp expm1 log log10 log1p cbrt".split()],
    *[Template(f"Driver.isClose(a.lanewise({name.upper()}, b), a, b, Math::{name})", FLOATS)
      for name in ("pow", "atan2", "hypot")],
    Template("a.lanewise(EXP, m).blend(a, m)", FLOATS),

    *_each("a.reduceLanes(@)", "MIN MAX MIN,m MAX,m"),
    *_each("a.reduceLanes(@)", "ADD MUL AND OR XOR ADD,m MUL,m AND,m FIRST_NONZERO", INTEGERS),
    *_each("a.reduceLanes(@)", "UMIN UMAX,m", INTEGERS, 25),
    *_each("small.reduceLanes(@)", "ADD ADD,m", FLOATS),
    Template("small.max((T) -2).min((T) 2).reduceLanes(MUL, m)", FLOATS),
    *[Template(f"a.reduceLanes({op})", FLOATS, until=21) for op in ("ADD", "MUL")],

    *_each("a.@", "lane(0) lane(S.length()-1) lane(j) withLane(0,x) withLane(j,x) addIndex(k>>31) toArray()"),
    *_each("a.@", "slice(j) slice(1,b) slice(j,b,m) unslice(j) unslice(j,b,1) rearrange(wild) rearrange(wild,m)"),
    *_each("@", "small.toShuffle() a.toShuffle() small.abs().selectFrom(b) small.selectFrom(b,m) a.equals(b)"),
    *_each("a.selectFrom(@)", "b b,m b,c", since=25),
    *_each("wild.@", "toVector() wrapIndexes() laneIsValid() checkIndexes() laneSource(0)"),
    *_each("S.iotaShuffle(@)", "k,j,true k,j,false 1,1,true"),

    *_each("m.@", "anyTrue() allTrue() trueCount() firstTrue() lastTrue() toLong() laneIsSet(j) toVector() toArray()"),
    *_each("m.@", "and(n) or(n) andNot(n) eq(n) not() indexInRange(j,k>>26)"),
    *_each("m.@", "xor(n) compress() indexInRange((long)j,40L)", since=21),
    *_each("@", "S.maskAll(k>0) VectorMask.fromLong(S,in.longs[at]) S.indexInRange(end,Inputs.LENGTH)"),
    Template("m.intoArray(in.booleans, at);"),
    Template("a.blend(b, k > 1 << 30 ? null : m)"),

    *_each("V.fromArray(S, in.Ts, @)", "at at,m end,tail"),
    *_each("V.fromArray(S, in.Ts, @)", "j,in.map,0 j,in.map,1,m"),
    *_each("a.intoArray(in.Ts, @);", "at at,m end,tail j,in.map,0 j,in.map,1,m"),
    *_each("V.fromBooleanArray(S, in.booleans, @)", "at at,m", ("byte",)),
    *_each("a.intoBooleanArray(in.booleans, @);", "at at,m", ("byte",)),
    *_each("V.fromCharArray(S, in.chars, @)", "at end,tail", ("short",)),
    *_each("a.intoCharArray(in.chars, @);", "at end,tail", ("short",)),
    # A scalar access sees a vector's, and the other way round.
    Template("T old = in.Ts[1]; a.intoArray(in.Ts, 1); in.Ts[0] = in.Ts[1]; in.Ts[1] = old;"
             " V.fromArray(S, in.Ts, 0).intoArray(in.Ts, 70);"),
]

for order in ("LITTLE_ENDIAN", "BIG_ENDIAN"):
    for rest in (f"at, {order}", f"endByte, {order}, tail"):
        for kind, memory, since, until in (("ByteArray", "bytes", 17, 17), ("ByteBuffer", "buffer()", 17, 17),
                                           ("MemorySegment", "buffer()", 21, 99)):
            held = f"java.lang.foreign.MemorySegment.ofBuffer(in.{memory})" if since > 17 else f"in.{memory}"
            OTHERS += [Template(f"V.from{kind}(S, {held}, {rest})", ALL, since, until),
                       Template(f"a.into{kind}({held}, {rest});", ALL, since, until)]

# R is another species, of any type and shape, and Q one with as many lanes as S. `part` is valid for R.
CONVERSIONS = [
    Template("a.castShape(R, part)"),
    Template("a.reinterpretShape(R, 0)"),
    Template("a.convertShape(<REINTERPRET>, R, 0)", INTEGERS),
    Template("m.cast(Q)"),
    Template("wild.cast(Q)"),
]
