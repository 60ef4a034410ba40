// One iteration of a long loop reads an array after its block, through a pointer from a table.
int main(void) {
  int *rows[2], sum = 0;
  for (long i = 0; i < 100000; i++) {
    int *row;
    {
      int even[4] = {0}, odd[4] = {0};
      rows[0] = even, rows[1] = odd;
      row = rows[i & 1];
    }
    if (i == 50000) sum += *row;
  }
  return sum;
}
