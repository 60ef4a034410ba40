"""Runs the one kernel of a benchmark file on the first OpenCL device. It takes the file's options for clverify.

Scalars have the values that `--arg` gives them, or else 1. It prints UNMET if a requirement is false.
"""
import argparse
import random
import struct
from pathlib import Path

import pyopencl as cl  # type: ignore

FORMATS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q",
           "float": "f", "double": "d"}
DISCARDED = ("invariant", "global_invariant", "function_wide_invariant", "candidate_invariant", "assert")
PRELUDE = "".join(f"#define __{name}(...) 1\n" for name in DISCARDED) + """
#define __requires(condition) ((condition) || printf("UNMET"))
#define __assume(condition) __requires(condition)
#define __implies(a, b) (!(a) || (b))
#define __ite(a, b, c) ((a) ? (b) : (c))
"""
BUFFER_BYTES = 1 << 23


def sizes(text: str) -> list[int]:
    return [int(size) for size in (text + ",1,1").split(",")[:3]]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    for name in ("--local-size", "--global-size", "--num-groups"):
        parser.add_argument(name, type=sizes)
    parser.add_argument("--arg", action="append", default=[], type=lambda text: text.split("="), metavar="NAME=VALUE")
    options, rest = parser.parse_known_args()
    source = options.file.read_text(encoding="latin-1")
    context = cl.Context(cl.get_platforms()[0].get_devices())
    flags = " ".join(rest[:rest.index("--check")])
    program = cl.Program(context, PRELUDE + source).build(f"-cl-kernel-arg-info -w {flags}", cache_dir=False)
    (kernel,) = program.all_kernels()

    queue = cl.CommandQueue(context)
    small_numbers = struct.pack("4096i", *random.Random(1).choices(range(4), k=4096))
    buffers = []
    for index in range(kernel.num_args):
        name, space, kind = (kernel.get_arg_info(index, getattr(cl.kernel_arg_info, what))
                             for what in ("NAME", "ADDRESS_QUALIFIER", "TYPE_NAME"))
        if space == cl.kernel_arg_address_qualifier.LOCAL:
            kernel.set_arg(index, cl.LocalMemory(1 << 16))
        elif kind.endswith("*"):
            is_constant = space == cl.kernel_arg_address_qualifier.CONSTANT
            buffers.append(cl.Buffer(context, cl.mem_flags.READ_WRITE, 1 << 16 if is_constant else BUFFER_BYTES))
            cl.enqueue_copy(queue, buffers[-1], small_numbers)
            kernel.set_arg(index, buffers[-1])
        else:
            kernel.set_arg(index, struct.pack(FORMATS[kind], int(dict(options.arg).get(name, 1))))
    whole = options.global_size or [groups * size for groups, size in zip(options.num_groups, options.local_size)]
    cl.enqueue_nd_range_kernel(queue, kernel, whole, options.local_size).wait()


if __name__ == "__main__":
    main()
