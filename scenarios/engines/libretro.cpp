// An emulator core behind the harness. The parameter `core` names its library, and it runs a small NES
// program of our own. One tick is one frame.
#include <dlfcn.h>
#include <libretro.h>

#include <algorithm>
#include <sametick/engine.hpp>
#include <stdexcept>

namespace {
using namespace sametick::engine;

// An iNES file with one bank of code and one of tiles. It counts frames, and those on which A is down.
std::vector<std::uint8_t> counting_rom() {
  constexpr std::size_t kHeaderBytes = 16;
  constexpr std::size_t kCodeBytes = 16 << 10;
  constexpr std::uint8_t kCode[] = {
      0x78, 0xA9, 0x00, 0x85, 0x00, 0x85, 0x01,  // No interrupts; both counters start at 0.
      0x2C, 0x02, 0x20, 0x10, 0xFB,              // At $8007: wait for the end of the picture.
      0xA9, 0x01, 0x8D, 0x16, 0x40,              // Latch the pad,
      0xA9, 0x00, 0x8D, 0x16, 0x40,              // and release the latch.
      0xAD, 0x16, 0x40, 0x29, 0x01,              // Read A,
      0x18, 0x65, 0x00, 0x85, 0x00,              // and add it to $00.
      0xE6, 0x01, 0x4C, 0x07, 0x80};             // Count the frame in $01, and go round.
  std::vector<std::uint8_t> rom = {'N', 'E', 'S', 0x1A, 1, 1};
  rom.resize(kHeaderBytes + kCodeBytes + (8 << 10));
  std::ranges::copy(kCode, rom.begin() + kHeaderBytes);
  rom[kHeaderBytes + kCodeBytes - 3] = 0x80;  // The reset vector is $8000.
  return rom;
}

// The core's callbacks have no context, so this is a global.
bool is_turbo_held = false;

bool answer_core(unsigned question, void* answer) {
  if (question == RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY ||
      question == RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY) {
    *static_cast<const char**>(answer) = ".";
    return true;
  }
  return question == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
}

std::int16_t read_pad(unsigned port, unsigned device, unsigned /*index*/, unsigned button) {
  const bool is_turbo_a = port == 0 && device == RETRO_DEVICE_JOYPAD && button == RETRO_DEVICE_ID_JOYPAD_X;
  return is_turbo_a && is_turbo_held ? 1 : 0;
}

#define CORE(function) reinterpret_cast<decltype(&(function))>(find(#function))

class Libretro {
 public:
  explicit Libretro(Run run)
      : core_(dlopen(std::string(run.param("core", "nestopia_libretro.so")).c_str(), RTLD_NOW)),
        shows_savestate_(run.param("shows_savestate", false)),
        turbo_(run.schema().input<bool>("turbo")),
        emulate_(run.phase({.name = "Emulate"})) {
    if (core_ == nullptr) throw std::runtime_error(dlerror());
    sametick_schema* schema = sametick_run_schema(run.get());
    const sametick_component console = sametick_declare_component(schema, "Console", SAMETICK_GLOBAL);
    memory_ = sametick_declare_field(schema, console, shows_savestate_ ? "savestate" : "ram", SAMETICK_U8,
                                     SAMETICK_VARIABLE, 0);
    CORE(retro_set_environment)(answer_core);
    CORE(retro_set_video_refresh)([](const void*, unsigned, unsigned, std::size_t) {});
    CORE(retro_set_audio_sample)([](std::int16_t, std::int16_t) {});
    CORE(retro_set_audio_sample_batch)([](const std::int16_t*, std::size_t frames) { return frames; });
    CORE(retro_set_input_poll)([] {});
    CORE(retro_set_input_state)(read_pad);
    CORE(retro_init)();
    const retro_game_info game{.path = "counting.nes", .data = rom_.data(), .size = rom_.size()};
    if (!CORE(retro_load_game)(&game)) throw std::runtime_error("the core refuses the program");
    CORE(retro_set_controller_port_device)(0, RETRO_DEVICE_JOYPAD);
  }
  Libretro(const Libretro&) = delete;
  Libretro& operator=(const Libretro&) = delete;
  ~Libretro() {
    CORE(retro_unload_game)();
    CORE(retro_deinit)();
    dlclose(core_);
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(emulate_);
    is_turbo_held = run.input(turbo_);
    CORE(retro_run)();
  }
  void show(State state) const {
    const auto* ram = static_cast<const std::uint8_t*>(CORE(retro_get_memory_data)(RETRO_MEMORY_SYSTEM_RAM));
    const std::vector<std::uint8_t> bytes =
        shows_savestate_ ? savestate()
                         : std::vector(ram, ram + CORE(retro_get_memory_size)(RETRO_MEMORY_SYSTEM_RAM));
    sametick_put_items(state.get(), memory_, 0, bytes.data(), bytes.size());
  }
  void save(Writer out) const { out.write(savestate()); }
  void load(Reader in) {
    std::vector<std::uint8_t> bytes;
    in.read(bytes);
    if (!CORE(retro_unserialize)(bytes.data(), bytes.size()))
      throw std::runtime_error("the core refuses the save");
  }

 private:
  [[nodiscard]] void* find(const char* function) const { return dlsym(core_, function); }
  [[nodiscard]] std::vector<std::uint8_t> savestate() const {
    std::vector<std::uint8_t> bytes(CORE(retro_serialize_size)());
    if (!CORE(retro_serialize)(bytes.data(), bytes.size())) throw std::runtime_error("the core cannot save");
    return bytes;
  }

  void* core_;
  bool shows_savestate_;
  Input<bool> turbo_;
  sametick_phase emulate_;
  sametick_field memory_ = 0;
  std::vector<std::uint8_t> rom_ = counting_rom();
};

const Simulation<Libretro> kLibretro("libretro",
                                     "a libretro core for the NES, with a program that counts presses");

}  // namespace
