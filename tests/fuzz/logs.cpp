// One text log, or two that are compared.
#include "files.hpp"
#include "support/saved_text.hpp"

namespace sametick::fuzz {

bool try_input(std::string_view input) {
  const std::vector<std::string> logs = parts_of(input);
  const std::string a = saved("a", logs[0]);
  if (logs.size() == 1) {
    if (!inspect(a)) return false;
    claim(!diff(a, a), "a log does not diverge from itself");
    return true;
  }
  const std::string b = saved("b", logs[1]);
  diff(a, b, {.tick_column = "t", .restart = Restart::kMatch});
  diff(a, b, {.patterns = {R"(k.(?P<tick>[\d.]+))", R"(d.(?P<id>\w+) (?P<x>\S*))"}});
  diff(a, b, {.patterns = {R"((?P<tick>\d+))"}, .lines = true, .masks = {"#.*"}});
  const std::optional<Tick> tick = diff(a, b);
  claim(tick == diff(b, a), "the order of the files does not change the verdict");
  return tick.has_value();
}

std::vector<std::string> seeds() {
  const std::string hashes = "Run 3\nFrame;CRC;ms\n1;0xab;16\n2;12CD;17\n3;34ef;15\n2;12ce;16\n3;34ef;16\n";
  const std::string states =
      "tick,entity,Position.x,hp,name,alive\n1,7,1.5,10,\"Zoë, \"\"b\"\"\",true\n1,8,-0.0,0x20,b,false\n"
      "# saved\n2,7,nan,9,Zoë,true\n2,8,1e-3,,b,true\n";
  const std::string commas = "step\tid\tx\tcrc\n1\t1\t1,5\t00abcdef\n1\t2\t-2,25\t12345678\n";
  const std::string lines = R"json({"tick":1,"wind":4}
{"tick":1,"entity":7,"Position":{"x":1.5,"$enabled":false},"hp":10,"Tag":{}}
{"tick":2,"entity":7,"Body":{"at":[1,2,NaN],"bag":[{"n":1}],"t":{"$bytes":"ff"},"f":"nan(0x7fc00001)"},"hp":null}
{"tick":2,"$unused":["Gone"]}
)json";
  const std::string pairs =
      "[1.5] Boot\n[1.6] Sim: tick=1 id=a x=(1, 2) hit\n[1.7] Sim: tick=2 id=a x=\"b c\" t=0.5\n";
  const std::string spaced =
      "Run\nStep Heat t\n  0 1.5 0.1\n 20 1.25 0.2\nTook 2 s\nStep Heat t\n  0 1.5 0.1\n";
  const std::string listed =
      "{\"tick\":1,\"episode\":0,\"units\":[{\"id\":7,\"x\":1},{\"id\":-8,\"x\":2}]}\n";
  const auto with_changed = [](const std::string& log, const char* from, const char* to) {
    return log + std::string(kDivider) + test::replaced(log, from, to);
  };
  return {hashes,
          states,
          commas,
          lines,
          "{\"turn\":1,\"digest\":\"ab\"}\n",
          test::as_utf16("\uFEFF" + commas, false),
          with_changed(pairs, "hit", "miss"),
          with_changed(spaced, "1.25", "1.5"),
          with_changed(listed, "-8", "9"),
          with_changed(hashes, "12ce", "12cf"),
          with_changed(states, "1.5", "1.5000001"),
          with_changed(lines, "1,2", "1,3"),
          states + std::string(kDivider) + lines};
}

}  // namespace sametick::fuzz
