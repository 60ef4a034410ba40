kernel void stack(write_only image2d_t out, int rows, int pitch) {
  int x = get_global_id(0), layer = get_global_id(1);
  for (int y = 0; y < rows; y++) write_imagei(out, (int2)(x / SHARED, layer * pitch + y), (int4)(x + layer));
}
