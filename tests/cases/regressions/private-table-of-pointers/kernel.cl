kernel void rows(global int *matrix) {
  global int *row[32];
  for (int i = 0; i < 32; i++) row[i] = matrix + i * PITCH;
  for (int i = 0; i < 32; i++) row[i][get_global_id(0)] = i;
}
