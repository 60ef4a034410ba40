"""Runs each generated kernel once. It is started under `oclgrind`, whose messages name the kernels at fault."""
import dataclasses
import random
import struct
import sys

import pyopencl as cl  # type: ignore

from generator import CELLS, generate


def main() -> None:
    kernels = [generate(int(seed)) for seed in sys.argv[1:]]
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    source = "#define __requires(condition)\n" + "".join(kernel.source for kernel in kernels)
    # Unoptimised, so that every access and barrier of the source is there.
    program = cl.Program(context, source).build("-cl-opt-disable -w", cache_dir=False)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    for kernel in kernels:
        noise = random.Random(kernel.name).randbytes(4 * CELLS)
        buffers = [cl.Buffer(context, flags, hostbuf=contents) for contents in (noise, noise, noise, bytes(4 * CELLS))]
        built = cl.Kernel(program, kernel.name)
        for index, argument in enumerate([*buffers, struct.pack("i", kernel.n)]):
            built.set_arg(index, argument)
        cl.enqueue_nd_range_kernel(queue, built, *dataclasses.astuple(kernel.launch)).wait()


if __name__ == "__main__":
    main()
