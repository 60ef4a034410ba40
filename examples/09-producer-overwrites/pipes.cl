kernel void produce(write_only pipe int items, int item) { write_pipe(items, &item); }

kernel void consume(read_only pipe int items, global int* sum) {
  int item;
  if (read_pipe(items, &item) == 0) *sum += item;
}
