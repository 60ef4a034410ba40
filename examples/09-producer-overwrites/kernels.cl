kernel void produce(global int* slot, int item) { *slot = item; }

kernel void consume(global const int* slot, global int* sum) { *sum += *slot; }
