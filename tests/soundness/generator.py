"""Seeded kernels near the edge of correctness.

Between two barriers each array has an owner map from work-items to cells. Most accesses follow it, and a few use
another, so a kernel is right or wrong by one small detail.
"""
import dataclasses
import math
import random
from collections.abc import Callable

CELLS = 128  # in every array
PARAMETERS = "global int *a, global int *b, global const int *in, volatile global int *gate, int n"
BOTH = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
FENCE = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"


@dataclasses.dataclass
class Launch:
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    global_offset: tuple[int, ...]

    def is_uneven(self) -> bool:
        return self.global_size[0] % self.local_size[0] != 0


@dataclasses.dataclass
class Kernel:
    name: str
    source: str
    launch: Launch
    n: int
    progress: str
    synchronises: bool  # through a lock, a flag or a counter


def random_launch(chance: random.Random) -> Launch:
    if chance.random() < 0.2:
        local = chance.choice([(2, 2), (1, 3), (4, 2), (2, 1, 2), (1, 2, 2)])
        groups = chance.choice([(1, 1, 1), (2, 1, 1), (1, 2, 1), (1, 1, 2), (1, 3, 1)])
        return Launch(tuple(size * count for size, count in zip(local, groups)), local, (0,) * len(local))
    size, count = chance.choice([2, 3, 4, 4, 8]), chance.choice([1, 1, 2, 2, 3])
    missing = chance.randrange(1, size) if count > 1 and chance.random() < 0.15 else 0
    return Launch((size * count - missing,), (size,), (chance.choice([0, 0, 0, 0, 5, 1 << 32]),))


class Generator:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.launch = random_launch(self.random)
        self.local_size = math.prod(self.launch.local_size)
        self.global_size = math.prod(self.launch.global_size)
        self.groups = -(-self.global_size // self.local_size)
        self.slip = self.random.choice([0.03, 0.1, 0.2, 0.35])  # how often a detail is left to chance
        self.counters: list[str] = []
        self.names = 0
        self.depth = 0
        self.diverged = 0
        self.open_branches = 0
        self.synchronises = False
        self.progress = "device"
        self.owners = {array: self.owner_map(array) for array in ("a", "b", "tile")}

    def slips(self) -> bool:
        return self.random.random() < self.slip

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def owner_map(self, array: str) -> str:
        """An index that tells work-items apart, unless it slips."""
        x, size = ("lid", self.local_size) if array == "tile" else ("gid", self.global_size)
        c = self.random.randrange(1, 8)
        if self.slips():
            return self.random.choice([
                f"{x} / 2", f"({x} * {c}) % {size}", f"(uchar)({x} * 64) / 2", f"min({x} + 1, {size - 1})", "lid",
                f"({x} * 0x40000000u) >> 26", f"(char)({x} + {128 - c}) - 100", f"{x} - 1", f"{x} | {c}", f"{x} * n",
                f"(short)({x} * 8192) / 512", f"{x} & {c + 8}", f"abs({x} - {c})", f"{x} << (n * 16)", f"{x} % n",
                f"({x} - 2) % {size}", f"{x} * {x} % 16", f"{x} + {CELLS - size + c // 4}", f"({x} - 3) / 2 + 2"])
        return self.random.choice([
            x, x, f"{size - 1} - {x}", f"({x} + {c}) % {size}", f"{x} ^ {c}", f"2 * {x} + {c}", f"({x} * 5) & 31",
            f"(uchar)({x} + 250) & 63", f"mad24({x}, 3, {c})", f"({x} >> 1) + 16 * ({x} & 1)", f"{x} + n",
            f"({x} * 0x04000000u) >> 26", f"({x} < {c} ? {x} + 32 : {x})", f"({x} / 4) * 8 + {x} % 4",
            f"(ushort)({x} - 3) % 32", f"(int)rotate((uint){x}, 1u)", f"(int)((long){x} * 0x100000001L)"])

    def index(self, array: str) -> str:
        if not self.slips():
            return self.owners[array]
        shift = self.random.choice([*self.counters, "1", "carried"])
        return self.random.choice([self.owner_map(array), f"({self.owners[array]}) + {shift}", shift])

    def array(self) -> str:
        return self.random.choice(list(self.owners))

    def input_bit(self, index: str) -> str:
        self.open_branches += 1
        return f"(in[{index}] & 1)"

    def condition(self, uniform: bool) -> str:
        c = self.random.randrange(4)
        if self.open_branches < 2 and not self.counters and self.random.random() < 0.25:
            return self.input_bit("group" if uniform else "lid & 1")
        if uniform:
            return self.random.choice([f"n > {c}", f"group == {c % 2}", f"lid < {self.local_size}",
                                       "(gid - lid) % 8 == 0", *(f"{k} % 2 == 0" for k in self.counters)])
        return self.random.choice([f"lid < {c + 1}", f"lid % 2 == {c % 2}", f"gid != {c}", "lid == 0", f"carried > {c}",
                                   f"(uint)(lid - 1) < {c}", *(f"lid < {k}" for k in self.counters)])

    def leader(self) -> str:
        return self.random.choice(["lid < 2", "get_local_id(0) == 0"]) if self.slips() else "lid == 0"

    def access(self) -> str:
        array = self.array()
        cell = f"{array}[{self.index(array)}]"
        return self.random.choice([f"{cell} = gid + 1;", f"sum += {cell};", f"{cell} += sum;", f"{cell} = sum ^ gid;"])

    def cast_access(self) -> str:
        array = self.array()
        space, index = "local" if array == "tile" else "global", self.index(array)
        extra = 1 if self.slips() else 0
        return self.random.choice([
            f"(({space} char *){array})[4 * ({index}) + {3 + extra}] = gid;",
            f"vstore2((short2)(gid), 0, ({space} short *){array} + 2 * ({index}) + {extra});",
            f"sum += as_int((({space} uchar4 *){array})[{index} + {extra}]);",
            f"sum += vload3(0, ({space} char *)({array} + ({index})) + {1 + extra}).z;"])

    def barrier(self) -> str:
        if self.diverged and not self.slips():
            return self.access()
        flags = self.random.choice(["CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"]) if self.slips() else BOTH
        if self.depth == 0 or self.slips():
            self.owners["tile"] = self.owner_map("tile")
            if self.global_size == self.local_size:
                self.owners["a"] = self.owner_map("a")
        return f"barrier({flags});"

    def sync(self) -> str:
        wrong = ["", "barrier(CLK_GLOBAL_MEM_FENCE);"]
        return self.random.choice(wrong) if self.slips() else f"barrier({BOTH});"

    def exchange(self) -> str:
        if self.diverged:
            return self.access()
        return f"{self.sync()} sum += tile[{self.owner_map('tile')}]; {self.sync()}"

    def broadcast(self) -> str:
        """A value goes through local memory, and then decides an index or a barrier."""
        if self.diverged:
            return self.access()
        name = self.fresh("shared")
        writer = self.leader()
        cell = "lid & 1" if self.slips() else "0"
        value = self.random.choice(["n", "group", "gid", "carried", *self.counters])
        use = self.random.choice([f"if ({name} > 1) barrier({BOTH});", f"tile[(lid + {name}) % 16 + 96] = lid;",
                                  f"b[(gid + 24 * ({name} & 1)) % 32 + 96] = gid;"])
        return (f"if ({writer}) note[0] = {value}; {self.sync()} int {name} = note[{cell}]; {use} {self.sync()}")

    def block(self, diverges: bool, prefix: str = "") -> str:
        self.depth += 1
        self.diverged += diverges
        body = " ".join(self.statement() for _ in range(self.random.randint(1, 3)))
        self.diverged -= diverges
        self.depth -= 1
        return f"{{ {prefix}{body} }}"

    def branch(self) -> str:
        uniform = self.random.random() < 0.5
        text = f"if ({self.condition(uniform)}) {self.block(not uniform)}"
        return text + (f" else {self.block(not uniform)}" if self.random.random() < 0.3 else "")

    def loop(self) -> str:
        k, c = self.fresh("k"), self.random.choice([2, 3, 5, 20, 40] if self.depth == 0 else [2, 3])
        head, diverges = self.random.choice([
            (f"int {k} = 0; {k} < {c}; {k}++", False), (f"int {k} = 0; {k} < n; {k}++", False),
            (f"int {k} = {c}; {k} > 0; {k} -= 2", False), (f"int {k} = 1; {k} < {c}; {k} *= 2", False),
            (f"int {k} = {c}; {k} > 0; {k} >>= 1", False), (f"uchar {k} = 250; {k} != {c * 2}; {k} += 2", False),
            (f"uint {k} = 1u << 29; {k} != 0; {k} <<= 1", False), (f"int {k} = 0; {k} < lid; {k}++", True),
            (f"int {k} = lid; {k} < {c}; {k} += {self.local_size}", True),
            (f"int {k} = lid; {k} < {c * self.local_size}; {k} += {self.local_size}", False)])
        self.counters.append(k)
        leaves_apart = self.random.random() < 0.15
        jump = self.random.choice(["break", "continue"])
        prefix = f"if ({self.condition(not leaves_apart)}) {jump}; " if self.random.random() < 0.3 else ""
        body = self.block(diverges or (leaves_apart and bool(prefix)), prefix)
        self.counters.pop()
        return f"for ({head}) {body}"

    def strided(self) -> str:
        k = self.fresh("k")
        step = self.global_size + (self.random.choice([-1, 1]) if self.slips() else 0)
        limit = CELLS + (1 if self.slips() else 0)
        return self.random.choice([
            f"for (int {k} = 104 + gid; {k} < {limit}; {k} += {step}) a[{k}] += gid;",
            f"for (global int *{k} = a + 104 + gid; {k} < a + {limit}; {k} += {step}) *{k} = gid;",
            f"for (uchar {k} = 104 + gid; {k} >= 104; {k} += {step}) if ({k} < {limit}) a[{k}] = gid;"])

    def wrapping(self) -> str:
        """An index must land on its limit: one step too far takes it round, to cells that all work-items share."""
        k = self.fresh("k")
        kind, top = self.random.choice([("uchar", "255"), ("short", "SHRT_MAX"), ("uint", "UINT_MAX")])
        return (f"for ({kind} {k} = {top} - 9; {k} < {top}; {k} += {2 if self.slips() or self.slips() else 3}) "
                f"if ({k} < 2) {{ b[126] = gid; break; }}")

    def tested_last(self) -> str:
        """All come to the barrier before they test whether to go round again."""
        if self.diverged:
            return self.access()
        k = self.fresh("k")
        limit = self.random.choice(["n + lid % 2", "lid"] if self.slips() or self.slips() else ["n", "group + 1"])
        return f"int {k} = 0; do barrier({BOTH}); while (++{k} < {limit});"

    def tree(self) -> str:
        if self.diverged:
            return self.access()
        k, compare = self.fresh("k"), "<=" if self.slips() else "<"
        return self.sync() + self.random.choice([
            f"for (int {k} = {self.local_size} / 2; {k} > 0; {k} /= 2) {{ if (lid {compare} {k}) "
            f"tile[lid] += tile[lid + {k}]; {self.sync()} }}",
            f"for (int {k} = 1; {k} < {self.local_size}; {k} <<= 1) {{ if (lid {compare} (lid ^ {k})) "
            f"tile[lid] += tile[lid ^ {k}]; {self.sync()} }}",
            f"for (int {k} = 0, side = 0; {k} < n + 20; {k}++, side = {'side' if self.slips() else '16 - side'}) "
            f"{{ tile[side + lid] = tile[16 - side + (lid ^ {1 + self.slips()})] + lid; {self.sync()} }}",
            f"for (int {k} = 0; {k} < n + 20; {k}++) {{ tile[({k} & 1) * 16 + lid] = "
            f"tile[(({k} + {1 + self.slips()}) & 1) * 16 + (lid ^ 1)] + lid; {self.sync()} }}"])

    def nest(self) -> str:
        """A cursor goes through three loops, which must take it no further than the next work-item's start."""
        cursor, i, j, k = (self.fresh(prefix) for prefix in ("cursor", "i", "j", "k"))
        inner, most = self.random.choice([
            (f"for (int {k} = 0; {k} < 2; {k}++)", 4), (f"for (int {k} = 0; {k} <= {j}; {k}++)", 3),
            (f"for (int {k} = 0; {k} < n; {k}++) if ({k} == 1) break; else", 2),
            (f"for (uchar {k} = 255; {k} != 1; {k}++) if ({k} == 0)", 2),
            (f"for (int {k} = 2; {k} > {j}; {k} >>= 1)", 3), (f"for (int {k} = 0; {k} < 3; {k}++) if ({k} == {j})", 2)])
        rounds = self.random.choice([1, 2, 2])
        room = rounds * most - self.slips()
        start, cell, step = self.random.choice([
            (f"int {cursor} = lid * {room}", f"wide[{cursor}]", f"{cursor}++"),
            (f"local int *{cursor} = wide + lid * {room}", f"*{cursor}", f"{cursor}++"),
            (f"int {cursor}[2] = {{lid * {room}, lid * {room}}}", f"wide[{cursor}[n & 1]]", f"{cursor}[n & 1]++")])
        loops = f"for (int {i} = 0; {i} < {rounds}; {i}++) for (int {j} = 0; {j} < 2; {j}++) {inner}"
        store = f"{cell} = gid;"
        body = self.random.choice([f"{{ {store} {step}; }}", f"{step}; {'' if self.slips() else step + '; '}{store}"])
        return f"{'' if self.diverged else self.sync()} {start}; {loops} {body}"

    def late_barrier(self) -> str:
        """A loop passes its barrier in one iteration only, and then a value from before it decides an index."""
        if self.diverged:
            return self.access()
        k, last = self.fresh("k"), self.random.choice([0, 2, 70])
        leave = self.random.choice(["break;", "if (n > 0) break;", f"if ({k} > n) break;"])
        return (f"{self.sync()} if ({self.leader()}) note[1] = {0 if self.slips() else 2}; "
                f"for (int {k} = 0; {self.random.choice(['', f'{k} < 80'])}; {k}++) "
                f"if ({k} >= {last}) {{ {self.sync()} {leave} }} "
                f"if (lid > 0) wide[(lid * note[1]) & 63] = gid; {self.sync()}")

    def update(self) -> str:
        return self.random.choice(["carried += 1;", "carried = lid;", "carried ^= 1;", "carried = (carried * 2) & 15;",
                                   "mine[lid & 3] = lid;", "carried = mine[n & 3];", "carried = max(carried - 1, 0);"])

    def atomic(self) -> str:
        if self.counters or self.global_size > 4:
            return self.random.choice(["atomic_add(&b[127], gid);", "atomic_max(&note[3], lid);"])
        step = self.random.choice([0, -1, 1 << 31]) if self.slips() else 1
        return f"b[64 + (atomic_add(gate + 1, (int){step}) & {1 if self.slips() else 31})] = gid;"

    def lock(self) -> str:
        if self.counters or self.synchronises or self.depth > 0:
            return self.access()
        self.synchronises = True
        word = "gate + 2 + group % 2" if self.slips() else "gate"
        take = self.random.choice([f"atomic_xchg({word}, 1)", f"atomic_cmpxchg({word}, 0, 1)"])
        inside = (f"{'' if self.slips() else FENCE} gate[4] += gid + 1; {'' if self.slips() else FENCE} "
                  f"{'if (gid != 0) ' if self.slips() else ''}atomic_xchg({word}, 0);"
                  f"{' gate[4] += 1;' if self.slips() else ''}")
        who = self.leader()
        return self.random.choice([
            f"if ({who}) {{ while ({take} != 0) {{}} {inside} }}", f"if ({who} && {take} == 0) {{ {inside} }}",
            f"if ({who}) {{ int busy; do {{ busy = {take}; }} while (busy); {inside} }}",
            f"for (bool pending = {who}; pending;) if ({take} == 0) {{ {inside} pending = false; }}"])

    def signal(self) -> str:
        """Each group waits for the one before it, or the last to finish reads what the others wrote."""
        if self.synchronises or self.depth > 0:
            return self.access()
        self.synchronises = True
        self.progress = self.random.choice(["device", "hsa"] if self.slips() else ["fair", "lobe"])
        release, acquire = ("" if self.slips() else FENCE for _ in range(2))
        publish = f"gate[44 + group] = gid + 1; {release}"
        if self.random.random() < 0.4:
            return (f"if ({self.leader()}) {{ {publish} if (atomic_inc(gate + 5) >= {self.groups - 1 - self.slips()}) "
                    f"{{ {acquire} sum += gate[44]; }} }}")
        seen, k = self.fresh("seen"), self.fresh("k")
        poll = f"{seen} = atomic_or(gate + 39 + group, 0);"
        poll = self.random.choice([poll, f"for (int {k} = 0; {k} < n; {k}++) {{ {poll} if ({seen} == 1) break; }}"])
        return (f"if ({self.leader()}) {{ if (group > 0) {{ int {seen} = 0; do {{ {poll} }} "
                f"while ({seen} != {1 + self.slips()}); {acquire} sum += gate[43 + group]; }} "
                f"{publish} atomic_xchg(gate + 40 + group, 1); }}")

    def leave(self) -> str:
        return f"if ({self.condition(not self.slips())}) return;" if not self.diverged else self.access()

    def statement(self) -> str:
        choices: list[tuple[Callable[[], str], int]] = [
            (self.access, 12), (self.cast_access, 2), (self.barrier, 4), (self.exchange, 2), (self.broadcast, 2),
            (self.strided, 1), (self.update, 3), (self.atomic, 1), (self.lock, 1), (self.signal, 1), (self.leave, 1),
            (self.wrapping, 1), (self.tested_last, 1)]
        if self.depth < 2:
            choices += [(self.branch, 4), (self.loop, 5), (self.tree, 2), (self.nest, 2), (self.late_barrier, 1)]
        return self.random.choices([make for make, _ in choices], [weight for _, weight in choices])[0]()

    def ids(self) -> str:
        if len(self.launch.local_size) == 1:
            return ("const int lid = get_local_id(0), group = get_group_id(0), "
                    "gid = get_global_id(0) - get_global_offset(0);")

        def linear(what: str, extent: str) -> str:
            return f"{what}(0) + {extent}(0) * ({what}(1) + {extent}(1) * {what}(2))"

        gid = self.random.choice([linear("get_global_id", "get_global_size"), f"group * {self.local_size} + lid"])
        return (f"const int lid = {linear('get_local_id', 'get_local_size')}; "
                f"const int group = {linear('get_group_id', 'get_num_groups')}; const int gid = {gid};")

    def kernel(self) -> Kernel:
        name = f"k{self.seed}"
        statements = [self.statement() for _ in range(self.random.randint(2, 6))]
        if self.random.random() < 0.3:  # the prover follows values through memory from the start if it sees this
            statements.append("if (gid == 0) sum += atomic_or(gate + 6, 0);")
        stride = "get_local_size(0)" if self.launch.is_uneven() else self.local_size
        lines = [f"__requires({' && '.join(f'gate[{word}] == 0' for word in (0, 1, 2, 3, 5, 40, 41, 42))});",
                 f"local int tile[{CELLS}], wide[{CELLS}], note[4];",
                 self.ids(),
                 "int sum = 0, carried = 0, mine[4] = {0, 1, 2, 3};",
                 f"for (int i = lid; i < {CELLS}; i += {stride}) tile[i] = i;",
                 "if (lid == 0) { note[0] = 0; note[1] = 1; note[2] = 2; note[3] = 3; }",
                 f"barrier({BOTH});", *statements, "gate[8 + gid] = sum;"]
        body = "\n".join(lines).replace("; ", ";\n")
        return Kernel(name, f"kernel void {name}({PARAMETERS}) {{\n{body}\n}}\n", self.launch,
                      self.random.randint(1, 4), self.progress, self.synchronises)


def generate(seed: int) -> Kernel:
    return Generator(seed).kernel()
