// Engines whose C++ values are shown as they are, as they were written against version 1.1.
#include <list>
#include <map>
#include <sametick/engine.hpp>
#include <string>
#if __has_include(<entt/entt.hpp>)
#include <sametick/entt.hpp>
#endif

struct Knots {
  std::int32_t tenths;
};
template <>
struct sametick::engine::ShownAs<Knots> {
  static std::int32_t convert(Knots speed) { return speed.tenths; }
};

struct Hull {
  std::int32_t dents, paint;
};
SAMETICK_FIELDS(Hull, dents)

namespace {
using namespace sametick::engine;

enum class Leg : std::uint8_t { Out, Home };

struct Boat {
  std::string name;
  Leg leg = Leg::Out;
  Knots speed{};
  Hull hull{};
  std::map<std::string, std::int32_t> cargo;
};

class Ferry {
 public:
  explicit Ferry(Run run) : view_(run.schema().component<Boat>("Boat")) { ids_.add(&boats_.front()); }

  void tick(Run /*run*/) {
    Boat& boat = boats_.front();
    boat.leg = ++boat.speed.tenths % 4 < 2 ? Leg::Out : Leg::Home;
    boat.cargo["salt"] += ++boat.hull.dents;
  }
  void show(State state) const { state.put(view_, ids_.of(&boats_.front()), boats_.front()); }
  void save(Writer out) const {
    if (boats_.front().leg == Leg::Home) return out.not_now();
    out.write(boats_.front());
    ids_.save(out, boats_);
  }
  void load(Reader in) {
    in.read(boats_.front());
    ids_.load(in, boats_);
  }

 private:
  std::list<Boat> boats_ = {{.name = "Tern", .cargo = {}}};
  Ids ids_;
  Component<Boat> view_;
};
const Simulation<Ferry> kFerry("ferry");

#if __has_include(<entt/entt.hpp>)
struct Buoy {
  std::int32_t height;
};
struct Tide {
  std::int32_t level;
};
struct Lamp {
  bool is_lit;
};

struct Harbour {
  entt::registry registry;
  EnttView<Buoy, Context<Tide>, Local<Lamp>> view;

  explicit Harbour(Run run) : view(run.schema()) { registry.ctx().emplace<Tide>(); }
  void tick(Run /*run*/) { registry.emplace<Buoy>(registry.create(), ++registry.ctx().get<Tide>().level); }
  void show(State state) const { view.show(state, registry); }
  void save(Writer out) const { view.save(out, registry); }
  void load(Reader in) { view.load(in, registry); }
};
const Simulation<Harbour> kHarbour("harbour");
#endif

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
