// C++ values as state and in saves, and how reports name them.
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "mill.hpp"
#include "recording.hpp"

namespace maths {
// As the vectors of maths libraries are.
struct Vec3 {
  Vec3() = default;
  explicit Vec3(float all) : x(all), y(all), z(all) {}
  union {
    float x, r;
  };
  float y, z;
};
struct Fixed {
  Fixed() = default;
  explicit Fixed(int whole) : raw(whole << 16) {}
  int raw = 0;
};
struct Body {
  virtual ~Body() = default;
  int mass = 0;
  void* user = nullptr;
};
}  // namespace maths

SAMETICK_FIELDS(maths::Body, mass)

template <>
struct sametick::engine::ShownAs<maths::Fixed> {
  static std::int32_t convert(maths::Fixed number) { return number.raw; }
};

namespace sametick::harness::test {
namespace {

enum class Stance : std::uint8_t { Idle, Fleeing = 3 };
enum Team { kRed, kBlue };

class Purse {
 public:
  void add() { ++coins_; }

 private:
  friend SAMETICK_FIELDS(Purse, coins_) int coins_ = 0;
};

struct Step {
  std::int16_t place[2];
  std::string note;
  std::vector<bool> seen;
};

struct Hero {
  maths::Vec3 position{0};
  Stance stance = Stance::Idle;
  Team team = kRed;
  std::string name;
  char motto[8] = "";
  Purse purse;
  maths::Fixed speed;
  maths::Body body;
  std::array<std::pair<char, bool>, 2> hands{};
  std::deque<Step> path;
  std::optional<double> aim;
  std::unordered_map<int, std::string> friends;
  std::vector<std::byte> brain;
  engine::Id target = engine::kNullId;
};

Hero busy_hero() {
  Hero hero;
  hero.name = "Ann";
  hero.path = {{{1, 2}, "ab", {true}}, {{3, 4}, "c", {}}};
  hero.friends = {{1, "x"}, {2, "y"}};
  hero.brain.resize(5000);
  return hero;
}

TEST(Values, BecomeFieldsByTheirOwnNames) {
  Recording recording;
  static_cast<void>(recording.schema().component<Hero>("H"));
  static_cast<void>(recording.schema().component<Stance>("S"));
  EXPECT_THAT(recording.fields(),
              ElementsAre("H.position.x f32", "H.position.y f32", "H.position.z f32", "H.stance u8",
                          "H.team u32", "H.name text", "H.motto text", "H.purse.coins_ i32", "H.speed i32",
                          "H.body.mass i32", "H.hands[0].first u8", "H.hands[0].second bool",
                          "H.hands[1].first u8", "H.hands[1].second bool", "H.path.size() u32",
                          "H.path.place i16[]", "H.path.note.size() u32[]", "H.path.note text",
                          "H.path.seen.size() u32[]", "H.path.seen bool[]", "H.aim.size() u32", "H.aim f64[]",
                          "H.friends.size() u32", "H.friends.first i32[]", "H.friends.second.size() u32[]",
                          "H.friends.second text", "H.brain bytes", "H.target id", "S.value u8"));
}

TEST(Values, NoTwoPartsOfNestedListsShareAName) {
  struct Rope {
    float length;
  };
  struct Rigging {
    std::vector<Rope> ropes;
    std::vector<std::vector<std::string>> knots;
  };
  Recording recording;
  static_cast<void>(recording.schema().component<Rigging>("R"));
  EXPECT_THAT(recording.fields(),
              ElementsAre("R.ropes.size() u32", "R.ropes.length f32[]", "R.knots.size() u32",
                          "R.knots[].size() u32[]", "R.knots[][].size() u32[]", "R.knots[][] text"));
}

const std::vector<void (*)(Hero&)> kChanges = {
    [](Hero& hero) { hero.position.z = 1; }, [](Hero& hero) { hero.stance = Stance::Fleeing; },
    [](Hero& hero) { hero.team = kBlue; }, [](Hero& hero) { hero.name += 'e'; },
    [](Hero& hero) { std::memset(hero.motto, 'a', sizeof hero.motto); }, [](Hero& hero) { hero.purse.add(); },
    [](Hero& hero) { hero.speed = maths::Fixed(2); }, [](Hero& hero) { hero.body.mass = 1; },
    [](Hero& hero) { hero.hands[1].second = true; }, [](Hero& hero) { hero.path[1].place[1] = 9; },
    // The items of all elements are the same, but lie in other elements.
    [](Hero& hero) { hero.path[0].note = "a", hero.path[1].note = "bc"; },
    [](Hero& hero) { hero.path[0].seen.swap(hero.path[1].seen); }, [](Hero& hero) { hero.aim = 0; },
    [](Hero& hero) { hero.friends[2] = "z"; }, [](Hero& hero) { hero.brain[4321] = std::byte{1}; },
    [](Hero& hero) { hero.target = engine::Id{7}; }};

TEST(Values, EveryPartReachesTheDigestAndComesBackFromASave) {
  Recording recording;
  const auto heroes = recording.schema().component<Hero>("Hero");
  const auto digest_of = [&](const Hero& hero) {
    return recording.add([&](engine::State state) { state.put(heroes, 1, hero); });
  };
  Hero loaded;
  std::set<std::uint64_t> digests{digest_of(busy_hero())};
  for (const auto change : kChanges) {
    Hero hero = busy_hero();
    change(hero);
    EXPECT_TRUE(digests.insert(digest_of(hero)).second);
    const std::string save = Recording::saved([&](engine::Writer out) { out.write(hero); });
    engine::Reader(save.data(), save.size()).read(loaded);
    EXPECT_EQ(digest_of(loaded), digest_of(hero));
    Hero spare;
    EXPECT_THROW(engine::Reader(save.data(), save.size() - 1).read(spare), std::runtime_error);
  }
}

TEST(Values, WhatIsNoStateStaysOutOfTheDigest) {
  Recording recording;
  const auto heroes = recording.schema().component<Hero>("Hero");
  std::vector<Hero> both{busy_hero(), busy_hero()};
  both[1].motto[3] = 'x';
  both[1].body.user = &both;
  both[1].friends = {{2, "y"}, {1, "x"}};
  ASSERT_NE(both[0].friends.begin()->first, both[1].friends.begin()->first);
  EXPECT_EQ(recording.add([&](engine::State state) { state.put(heroes, 0, both[0]); }),
            recording.add([&](engine::State state) { state.put_all(heroes, {&both[1], 1}); }));
}

TEST(Values, ReportsGiveKindsNamesNullsAndOffsets) {
  Recording recording;
  const auto heroes = recording.schema().component<Hero>("Hero", {{"name", &Hero::name, SAMETICK_KIND},
                                                                  {"stance", &Hero::stance},
                                                                  {"team", &Hero::team},
                                                                  {"brain", &Hero::brain},
                                                                  {"target", &Hero::target}});
  Hero hero = busy_hero();
  const auto show = [&](engine::State state) { state.put(heroes, 1, hero); };
  recording.add(show);
  for (const int change : {1, 2, 14, 15}) kChanges[change](hero);
  recording.add(show);
  const std::vector<FieldDifference> found = recording.differences();
  ASSERT_EQ(found.size(), 4U);
  EXPECT_EQ(found[0].kind, "Ann");
  EXPECT_EQ(found[0].a.name + found[0].b.name + found[1].b.name, "IdleFleeingkBlue");
  EXPECT_EQ(found[2].offset, 4321U);
  EXPECT_EQ(found[3].a.text + " " + found[3].b.text, "null 7");
}

TEST(Kinds, NameOtherComponentsOnlyFromAComponentThatHoldsNothingElse) {
  struct Thing {
    int type;
  };
  struct Boss {};
  Recording recording;
  const auto things = recording.schema().component<Thing>(
      "Thing", {{"type", &Thing::type, SAMETICK_KIND}, {"again", &Thing::type}});
  const auto bosses = recording.schema().component<Boss>("Boss", SAMETICK_KIND);
  const auto floor = recording.schema().field<int>("Sector", "floor");
  for (const int value : {11, 12}) {
    recording.add([&](engine::State state) {
      state.put(things, 1, {value});
      state.put(bosses, 2, {});
      for (const std::uint64_t id : {1, 2}) state.put(floor, id, value);
    });
  }
  std::vector<std::string> kinds;
  for (const FieldDifference& difference : recording.differences()) kinds.push_back(difference.kind);
  EXPECT_THAT(kinds, ElementsAre("", "Boss", "type 11", "type 11"));
}

TEST(Kinds, AndNamesOfValuesLeaveTheDigestAsItWas) {
  Recording plain;
  Recording named;
  const auto number = plain.schema().field<std::uint8_t>("Hero", "stance");
  const auto stance = named.schema().field<Stance>("Hero", "stance", SAMETICK_KIND);
  EXPECT_EQ(plain.add([&](engine::State state) { state.put(number, 1, 3); }),
            named.add([&](engine::State state) { state.put(stance, 1, Stance::Fleeing); }));
  Schema before;
  before.components.emplace_back().fields.emplace_back();
  Schema after = before;
  after.components[0].kind = after.components[0].fields[0].kind = true;
  after.components[0].fields[0].value_names = {"Idle"};
  EXPECT_THAT(schema_changes(before, after), IsEmpty());
}

TEST(Declarations, ThatMakeNoSenseAreRefused) {
  const auto refusal = [](auto declare) {
    Recording recording;
    sametick_schema* schema = recording.schema().get();
    return declare(schema, sametick_declare_component(schema, "C", 0)) < 0
               ? std::string(sametick_last_error())
               : "";
  };
  const auto of_member = [&](sametick_member member) {
    return refusal(
        [&](auto* schema, int component) { return sametick_declare_members(schema, component, &member, 1); });
  };
  EXPECT_EQ(of_member(SAMETICK_MEMBER(maths::Fixed, raw, SAMETICK_I32, SAMETICK_KIND)), "");
  EXPECT_THAT(of_member(SAMETICK_MEMBER(maths::Fixed, raw, SAMETICK_I64, 0)),
              HasSubstr("`C.raw` has a size of 4"));
  EXPECT_THAT(of_member(SAMETICK_MEMBER(maths::Fixed, raw, SAMETICK_TEXT, 0)),
              HasSubstr("sametick_put_items"));
  EXPECT_THAT(of_member(SAMETICK_MEMBER(maths::Fixed, raw, SAMETICK_F32, SAMETICK_KIND)),
              HasSubstr("a kind is"));
  const char* names[] = {"one"};
  EXPECT_THAT(refusal([&](auto* schema, int component) {
                return sametick_declare_value_names(
                    schema, sametick_declare_field(schema, component, "x", SAMETICK_F32, 1, 0), names, 1);
              }),
              HasSubstr("only integers"));
}

TEST(Ids, StayWithTheirObjectsWhateverComesAndGoes) {
  engine::Ids ids;
  int objects[3] = {};
  for (const int& object : objects) ids.add(&object);
  ids.remove(&objects[0]);
  EXPECT_EQ(ids.of(&objects[2]), engine::Id{3});
  EXPECT_EQ(ids.of(&objects[0]), engine::Id{SAMETICK_DANGLING_ID});
  EXPECT_EQ(ids.of(nullptr), engine::kNullId);
  EXPECT_EQ(ids.add(&objects[1]), engine::Id{4});
  EXPECT_EQ(ids.object<int>(engine::Id{2}), nullptr);

  const std::string save =
      Recording::saved([&](engine::Writer out) { ids.save(out, std::array{&objects[1], &objects[2]}); });
  const std::array others{std::make_unique<int>(), std::make_unique<int>()};
  engine::Reader in(save.data(), save.size());
  ids.load(in, others);
  EXPECT_EQ(ids.object<int>(engine::Id{4}), others[0].get());
  EXPECT_EQ(ids.of(&objects[2]), engine::Id{SAMETICK_DANGLING_ID});
  EXPECT_EQ(sametick_ids_restore(ids.get(), &objects[0], 3), SAMETICK_MISUSE);
  EXPECT_EQ(sametick_ids_restore(ids.get(), &objects[0], 5), SAMETICK_MISUSE);
  EXPECT_EQ(ids.add(&objects[0]), engine::Id{5});
}

TEST_F(Connected, TheCaravanPassesUnlessItsLoadForgetsAPointer) {
  const Verdict sound = verify_example("caravan");
  EXPECT_EQ(sound.output.exit_code, 0) << sound.output;
  const Verdict faulty = verify_example("caravan", "--checks restore --explain 0 --set bug=true");
  EXPECT_EQ(faulty.check("restore").at("divergence").value("b", ""), "null");
}

}  // namespace
}  // namespace sametick::harness::test
