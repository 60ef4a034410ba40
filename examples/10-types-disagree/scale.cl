kernel void scale(global float* prices, int percent) {
  for (int i = 0; i < 4; i++) prices[i] += prices[i] * percent / 100;
}
