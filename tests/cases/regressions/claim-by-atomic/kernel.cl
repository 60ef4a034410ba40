kernel void by_exchange(global const uint *edges, volatile global int *visited, global uint *parent) {
  const uint v = edges[get_global_id(0)];
  if (atomic_xchg(&visited[v], 1) == 0) parent[v] = get_global_id(0);
}

kernel void by_bit(global const uint *edges, volatile global uint *visited, global uint *parent) {
  const uint v = edges[get_global_id(0)];
  const uint bit = 1u << (v & 31);
  if (!(atomic_or(&visited[v >> 5], bit) & bit)) parent[v >> SHIFT] = get_global_id(0);
}

kernel void by_key(global const uint *keys, volatile global uint *table, global uint *values) {
  const uint key = keys[get_global_id(0)] | 1;
  uint slot = key & 255;
  for (int probe = 0; probe < 256; ++probe) {
    const uint found = atomic_cmpxchg(&table[slot], 0, key);
    if (found == 0 || (SHIFT && found == key)) {
      values[slot] = get_global_id(0);
      return;
    }
    slot = (slot + 1) & 255;
  }
}
