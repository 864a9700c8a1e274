// The types that a field can have, beyond numbers and arrays.
#include <cstring>
#include <optional>
#include <sametick/detail/leaves.hpp>
#include <sametick/list.hpp>

#include "../support/snapshot_seal.hpp"
#include "support.hpp"

namespace library {

template <class Raw, int Bits>
class Fixed {
 public:
  Fixed() = default;
  explicit Fixed(int whole) : raw_(whole << Bits) {}
  bool operator==(const Fixed&) const = default;

 private:
  Raw raw_ = 0;
};

struct Colour {
  std::uint8_t red, green;
};

}  // namespace library

template <class Raw, int Bits>
SAMETICK_NUMBER(Raw, library::Fixed<Raw, Bits>);
SAMETICK_COMPONENT(library::Colour, red, green);

namespace sametick::test::fields {
namespace {

template <class T>
class Interval {
 public:
  Interval() = default;
  Interval(T low, T high) : low_(low), high_(high) {}
  bool operator==(const Interval&) const = default;

 private:
  T low_{};
  T high_{};
  SAMETICK_MEMBERS(Interval, low_, high_);
};

struct Foreign {
  union {
    float x, r;
  };
  union {
    float y, g;
  };
};

using Real = library::Fixed<int, 16>;

struct Gear {
  Real mass;
  Interval<Real> reach;
  library::Colour colour;
  Foreign at;
  Duration wait;
  std::optional<double> charge;
  Text<8> name;
  List<Entity, 3> friends;
};
SAMETICK_COMPONENT(Gear, mass, reach, colour, at, wait, charge, name, friends);

Names names_of(const detail::Shape& shape, detail::Arrays arrays) {
  Names names;
  for (const detail::Leaf& leaf : detail::leaves_of(shape, arrays)) names.push_back(leaf.name);
  EXPECT_EQ(names.size(), detail::count_leaves(shape, arrays));
  return names;
}

TEST(Fields, OfEveryKindHaveNamesAndSurviveEncoding) {
  EXPECT_EQ(names_of(detail::kShape<Gear>, detail::Arrays::Usual),
            (Names{"mass", "reach.low_", "reach.high_", "colour.red", "colour.green", "at.x", "at.y", "wait",
                   "charge", "name", "friends"}));
  World world;
  const Entity first = world.spawn(Gear{});
  const Entity second =
      world.spawn(Gear{Real(3), {Real(1), Real(2)}, {4, 5}, {{6}, {7}}, 250ms, 0.5, "Zoë", {first}});
  World other;
  other.declare<Gear>();
  other.restore(other.decode(state_of(world)));
  EXPECT_FALSE(other.get<const Gear>(first).charge.has_value());
  const Gear& gear = other.get<const Gear>(second);
  EXPECT_TRUE(gear.mass == Real(3) && gear.reach == Interval(Real(1), Real(2)) && gear.colour.green == 5);
  EXPECT_TRUE(gear.at.y == 7 && gear.wait == 250ms && gear.charge == 0.5 && gear.name == "Zoë");
  EXPECT_TRUE((gear.friends == List<Entity, 3>{first}));
}

TEST(Fields, WhatAListOrAnOptionalNoLongerHoldsIsNotState) {
  World world;
  int changes = 0;
  world.system("Notice", [&](const Gear&, Changed<Gear>) { ++changes; });
  const Entity entity = world.spawn(Gear{});
  world.tick();
  const Bytes before = state_of(world);
  Gear& gear = world.get<Gear>(entity);
  gear.charge = 7;
  gear.friends.push_back(entity);
  gear.charge.reset();
  gear.friends.pop_back();
  EXPECT_EQ(state_of(world), before);
  world.tick();
  EXPECT_EQ(changes, 1);
  gear.charge = 0;
  world.tick();
  EXPECT_EQ(changes, 2);
}

TEST(Fields, ASnapshotWithAListThatIsTooLongIsRefused) {
  World world;
  world.spawn(Gear{.name = "12345678"});
  Bytes bytes = state_of(world);
  *std::ranges::search(bytes, std::as_bytes(std::span("12345678", 8))).end() = std::byte{9};
  reseal(bytes);
  EXPECT_REFUSED(world.decode(bytes), "a list that is too long");
}

template <class Container>
void expect_to_act_like_a_vector(Container values) {
  EXPECT_REFUSED(values.front(), "beyond");
  EXPECT_REFUSED(values.back(), "beyond");
  EXPECT_REFUSED(values.pop_back(), "beyond");
  EXPECT_REFUSED(values.insert(1, 0), "beyond");
  values.insert(0, 3);
  values.insert(0, 1);
  values.insert(1, values.front() + 1);
  values.insert(3, 4);
  EXPECT_EQ(Numbers(values.begin(), values.end()), (Numbers{1, 2, 3, 4}));
  values.pop_back();
  values.erase(0);
  EXPECT_EQ((Numbers{values.front(), values.back()}), (Numbers{2, 3}));
}

TEST(Fields, BuffersAndListsActLikeVectors) {
  expect_to_act_like_a_vector(Buffer<int>());
  expect_to_act_like_a_vector(List<int, 4>());
  EXPECT_REFUSED((List<int, 1>{1, 2}), "room for 1 cannot hold 2");
  EXPECT_REFUSED(Text<2>(std::string("abc")), "room for 2 cannot hold 3");
}

TEST(Fields, ABufferCanHoldEntitiesOrVectorsAndBeOnlyRead) {
  World world;
  const Entity entity = world.spawn(Buffer<Foreign>{{{1}, {2}}});
  world.add(entity, Buffer<Entity>{entity});
  Entity seen;
  world.system("Read", [&](const Buffer<Entity>& members) { seen = members.back(); });
  world.restore(world.decode(state_of(world)));
  world.tick();
  EXPECT_TRUE(seen == entity);
  EXPECT_EQ(entry_of(world, "Read").reads, Names{"Entity"});
  EXPECT_EQ(world.get<const Buffer<Foreign>>(entity).front().y, 2);
}

struct Region {
  std::int32_t id;
  library::Colour tiles[100][100];
};
SAMETICK_COMPONENT(Region, id, tiles);
struct Continent {
  Region regions[2];
  std::int32_t heights[2048][2048];
};
SAMETICK_COMPONENT(Continent, regions, heights);

TEST(Fields, AHugeSingletonNeverLiesOnTheStack) {
  World world;
  Continent& continent = world.set_singleton<Continent>();
  continent.heights[2047][2047] = 5;
  const auto copy = std::make_unique<Continent>(continent);
  const Snapshot saved = world.save();
  world.set_singleton<Continent>();
  EXPECT_EQ(continent.heights[2047][2047], 0);
  world.restore(saved);
  EXPECT_EQ(continent.heights[2047][2047], 5);
  copy->heights[0][0] = 6;
  EXPECT_EQ(world.set_singleton(*copy).heights[0][0], 6);
  EXPECT_EQ(names_of(detail::kShape<Continent>, detail::Arrays::Fold),
            (Names{"regions[0].id", "regions[0].tiles.red", "regions[0].tiles.green", "regions[1].id",
                   "regions[1].tiles.red", "regions[1].tiles.green", "heights"}));
}

}  // namespace
}  // namespace sametick::test::fields
