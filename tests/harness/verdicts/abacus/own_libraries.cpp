// Uses its own Protocol Buffers, {fmt}, zstd and xxHash, records a tick, and then takes sametick's commands.
#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <sametick/sametick.h>
#include <xxhash.h>
#include <zstd.h>

#include <string>

extern "C" void register_abacus();

namespace {

std::uint64_t hash_of_a_packet() {
  std::string packet = fmt::format("{}", 1.5);
  {
    google::protobuf::io::StringOutputStream stream(&packet);
    google::protobuf::io::CodedOutputStream(&stream).WriteVarint32(300);
  }
  std::string packed(ZSTD_compressBound(packet.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), packet.data(), packet.size(), 1));
  return XXH3_64bits(packed.data(), packed.size());
}

bool record_a_tick(const char* path) {
  const sametick_recorder_options options = {.struct_size = sizeof options, .path = path};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  sametick_schema* schema = sametick_recorder_schema(recorder);
  const sametick_field hash = sametick_declare_field(schema, sametick_declare_component(schema, "Packet", 0),
                                                     "hash", SAMETICK_U64, 1, 0);
  sametick_state* state = sametick_recorder_begin(recorder, 0);
  for (std::uint64_t id = 0; id < 100; ++id) sametick_put_uint(state, hash, id, hash_of_a_packet());
  sametick_recorder_end(recorder, nullptr);
  return sametick_recorder_close(recorder) == SAMETICK_OK;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the only format string is fixed, and right.
int main(int argc, char** argv) {
  if (sametick_is_command(argc, argv) == 0) return record_a_tick(argv[argc - 1]) ? 0 : 1;
  register_abacus();
  return hash_of_a_packet() != 0 ? sametick_main(argc, argv) : 1;
}
