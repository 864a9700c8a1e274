// Each simulation does one thing on its third tick. The tests find the lines by their marks.
#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sametick/engine.hpp>

namespace yard {

int* volatile nowhere = nullptr;
void (*volatile no_function)() = nullptr;
volatile std::uint64_t state = 0;
int couplings = 0;

struct Train {
  [[gnu::always_inline]] static void couple() {
    *nowhere = 1;  // Mark: write
  }
};

void crashes() {
  Train::couple();  // Mark: couple
  state = 1;
}

void calls_null() {
  no_function();  // Mark: null
  state = 1;
}

void aborts_in_library() noexcept {
  state = std::array<int, 2>{}.at(state + 5);  // Mark: at
}

void recurses() {
  if (state == 0) recurses();  // Mark: recursion
  state = 1;
}

void chatters_and_exits() {
  for (int line = 0; line < 50; ++line) std::printf("loading piece %d\n", line);
  std::fputs("fatal: no track\n", stderr);
  std::exit(1);  // Mark: exit
}

void reads_clock_in_plugin() {
  void* plugin = dlopen(std::getenv("PLUGIN"), RTLD_NOW);
  state = reinterpret_cast<long (*)()>(dlsym(plugin, "plugin_entry"))();  // Mark: entry
  dlclose(plugin);
}

void shows_addresses() {
  const int local = 0;
  void* block = std::malloc(24);
  for (const void* address : {static_cast<const void*>(&local), static_cast<const void*>(block),
                              static_cast<const void*>(stdin), static_cast<const void*>(&couplings)}) {
    state = state * 31 + reinterpret_cast<std::uintptr_t>(address);
  }
  std::free(block);
}

}  // namespace yard

namespace {

struct Match {
  void (*deed)();
  sametick_field field;
  int tick = 0;
};

void add(const char* name, void (*deed)()) {
  const sametick_simulation hooks{
      .struct_size = sizeof hooks,
      .name = name,
      .context = reinterpret_cast<void*>(deed),
      .setup = [](sametick_run* run, void* context) -> void* {
        return new Match{reinterpret_cast<void (*)()>(context),
                         sametick::engine::Run(run).schema().field<double>("Unit", "value").get()};
      },
      .tick =
          [](sametick_run*, void* self) {
            Match& match = *static_cast<Match*>(self);
            if (++match.tick == 3) match.deed();
          },
      .show =
          [](sametick_state* out, void* self) {
            sametick_put_f64(out, static_cast<Match*>(self)->field, 1,
                             static_cast<double>(yard::state % 1'000'000'007));
          },
      .teardown = [](void* self) { delete static_cast<Match*>(self); }};
  sametick_register(&hooks);
}

}  // namespace

int main(int argc, char** argv) {
  if (const char* path = std::getenv("STARTS")) {
    std::FILE* log = std::fopen(path, "a");
    std::fputc('.', log);
    std::fclose(log);
  }
  add("crashes", yard::crashes);
  add("calls-null", yard::calls_null);
  add("aborts", yard::aborts_in_library);
  add("recurses", yard::recurses);
  add("exits", yard::chatters_and_exits);
  add("plugin", yard::reads_clock_in_plugin);
  add("addresses", yard::shows_addresses);
  return sametick_main(argc, argv);
}
