constant int table[1] = {1};

kernel void overwrite(void) { *(global int *)(size_t)table = get_global_id(0); }
