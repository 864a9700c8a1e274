/* Simulations register themselves, so every program of examples has this same main. */
#include <sametick/sametick.h>

int main(int argc, char** argv) { return sametick_main(argc, argv); }
