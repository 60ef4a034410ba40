typedef struct { uchar bytes[600]; } Block;

kernel void last_byte(global Block *blocks) {
  blocks[-1].bytes[599] = 7;
  blocks[1] = blocks[-1];
  __assert(blocks[1].bytes[599] != 7);
}
