kernel void produce(write_only pipe int link) {
  int packet = get_global_id(0);
  while (write_pipe(link, &packet) != 0) {}
}

kernel void offer(write_only pipe int link) {
  int packet = get_global_id(0);
  write_pipe(link, &packet);
}

kernel void produce_by_group(write_only pipe int link) {
  int packet = get_global_id(0);
  reserve_id_t reservation = work_group_reserve_write_pipe(link, get_local_size(0));
  if (!is_valid_reserve_id(reservation)) return;
  write_pipe(link, reservation, get_local_id(0), &packet);
  work_group_commit_write_pipe(link, reservation);
}

kernel void consume(read_only pipe int link, global int *out) {
  int packet;
  while (read_pipe(link, &packet) != 0) {}
  out[get_global_id(0)] = packet;
}

kernel void overrun(write_only pipe int link) {
  int packet = get_global_id(0);
  reserve_id_t reservation = work_group_reserve_write_pipe(link, get_local_size(0));
  if (!is_valid_reserve_id(reservation)) return;
  write_pipe(link, reservation, get_local_id(0) + 1, &packet);
  work_group_commit_write_pipe(link, reservation);
}
