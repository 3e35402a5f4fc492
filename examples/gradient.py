"""Fills an image with a kernel that is made at run time, over a range that is padded to whole work-groups."""

from ctypes import c_int

import pyopencl as cl  # type: ignore[import-not-found]

WIDTH, HEIGHT, TILE = 100, 60, 16
TEMPLATE = """kernel void fill(global float *image, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height)
    image[y * get_global_size(0) + x] = %s;
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
image = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, 4 * WIDTH * HEIGHT)
fill = cl.Program(context, TEMPLATE % "(float)x / width").build().fill
padded = [(size + TILE - 1) // TILE * TILE for size in (WIDTH, HEIGHT)]
fill(queue, padded, (TILE, TILE), image, c_int(WIDTH), c_int(HEIGHT))
queue.finish()
