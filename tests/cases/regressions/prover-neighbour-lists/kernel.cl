typedef struct {
  int count;
  int neighbours[5];
} Box;

kernel void gather(global const Box* boxes, global const int* weights, global int* sums) {
  global const Box* box = boxes + get_global_id(0);
  int sum = 0;
  for (int k = 0; k < box->count; k++) sum += weights[box->neighbours[k]];
  sums[get_global_id(0)] = sum;
}
