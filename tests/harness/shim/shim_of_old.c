/* What the first release's shim shows of itself. */
const unsigned sametick_shim_control = 1;
