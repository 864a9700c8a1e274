/* A game's library that uses the maths library's names for things of its own. It is the same on every
 * machine. */
int y0, y1;
float gamma = 2.2F;

double erfc(double x) { return 1 / (3 + x); }
long rsqrt(long whole) { return 1000 / whole; }

double own_maths_score(int tick) {
  y0 = tick;
  y1 = 2 * y0;
  return erfc(y1) + gamma + (double)rsqrt(tick);
}
