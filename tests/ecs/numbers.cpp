#include <cmath>
#include <limits>

#include "support.hpp"

namespace sametick::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

// Measures a function against the C library's double precision, and folds all its results into a hash.
struct Survey {
  void add(float found, double truth) {
    hash = detail::mix(hash + bits_of(found));
    const auto rounded = static_cast<float>(truth);
    if (std::isnan(truth) || std::isinf(rounded) || truth == 0) {
      special_cases_wrong += bits_of(found) != (std::isnan(truth) ? 0x7fc00000 : bits_of(rounded));
      return;
    }
    const double error = std::abs(found - truth) / std::ldexp(1.0, std::max(std::ilogb(truth), -126) - 23);
    if (!(error <= worst_ulps)) worst_ulps = std::isnan(error) ? kInfinity : error;
  }

  void expect(std::uint64_t frozen) const {
    EXPECT_LT(worst_ulps, 0.51);
    EXPECT_EQ(special_cases_wrong, 0);
    EXPECT_EQ(hash, frozen);
  }

  double worst_ulps = 0;
  int special_cases_wrong = 0;
  std::uint64_t hash = 0;
};

const std::vector<float> kSpecial = {0.0F,  -0.0F, 1,       -1,      2,         -2,         3,
                                     -3,    0.5F,  -0.5F,   1e-45F,  3.4e38F,   -3.4e38F,   math::kPi,
                                     88.7F, 88.8F, -103.9F, -104.0F, kInfinity, -kInfinity, std::nanf("")};

// Floats of every magnitude and sign, and many near the origin.
Survey survey_one(float (*ours)(float), double (*theirs)(double)) {
  Survey survey;
  const auto measure = [&](float x) { survey.add(ours(x), theirs(x)); };
  for (const float x : kSpecial) measure(x);
  measure(0x1.f37c8ap95F);  // Within 2e-9 of a multiple of pi/2.
  for (std::uint32_t i = 0; i < 65'535; ++i) measure(std::bit_cast<float>(i * 65'537));
  for (int i = -20'000; i < 20'000; ++i) measure(static_cast<float>(i) / 199);
  return survey;
}

Survey survey_two(float (*ours)(float, float), double (*theirs)(double, double)) {
  Survey survey;
  const auto measure = [&](float a, float b) { survey.add(ours(a, b), theirs(a, b)); };
  for (const float a : kSpecial) {
    for (const float b : kSpecial) measure(a, b);
  }
  RandomStream dice = Random(1, 0).stream("arguments");
  for (int i = 0; i < 30'000; ++i) {
    const float any = std::bit_cast<float>(static_cast<std::uint32_t>(dice.bits()));
    const float small = dice.uniform(-4, 4);
    if (!std::isnan(any)) measure(any, small);
    measure(small, dice.uniform(-60, 60));
    measure(1 + small / 10'000, dice.uniform(-2e5F, 2e5F));
  }
  return survey;
}

// Goldens depend on these hashes: a change to one is a change to every user's simulation.
TEST(Maths, Sin) {
  survey_one(math::sin, [](double x) { return std::sin(x); }).expect(0xc65526c0357a952d);
}
TEST(Maths, Cos) {
  survey_one(math::cos, [](double x) { return std::cos(x); }).expect(0xa80c949e1c7bde63);
}
TEST(Maths, Exp) {
  survey_one(math::exp, [](double x) { return std::exp(x); }).expect(0xf34b787ca0332d29);
}
TEST(Maths, Log) {
  survey_one(math::log, [](double x) { return std::log(x); }).expect(0x9bd7735daae8dd3f);
}
TEST(Maths, Sqrt) {
  survey_one(math::sqrt, [](double x) { return std::sqrt(x); }).expect(0x4dad93c76c867555);
}
TEST(Maths, Atan2) {
  survey_two(math::atan2, [](double y, double x) { return std::atan2(y, x); }).expect(0x60817178288fe333);
}
TEST(Maths, Pow) {
  survey_two(math::pow, [](double x, double y) { return std::pow(x, y); }).expect(0x7a0bfe11bc634492);
}

TEST(Maths, VectorsAndRotations) {
  EXPECT_EQ(length(Vec2{3, 4}), 5);
  EXPECT_TRUE((cross({1, 0, 0}, {0, 1, 0}) == Vec3{0, 0, 1}));
  EXPECT_TRUE(normalized(Vec3{}) == Vec3{});
  EXPECT_TRUE((lerp(Vec2{0, 2}, Vec2{4, 6}, 0.25F) == Vec2{1, 3}));
  const Quat quarter = Quat::around({0, 0, 1}, math::kPi / 2);
  EXPECT_LT(length(quarter * Vec3{1, 0, 0} - Vec3{0, 1, 0}), 1e-6F);
  EXPECT_LT(length(Quat::around({1, 0, 0}, math::kPi / 2) * quarter * Vec3{1, 0, 0} - Vec3{0, 0, 1}), 1e-6F);
}

TEST(Maths, MovingTowardsAPointLandsOnItExactly) {
  const Vec2 goal{1.7F, -0.3F};
  Vec2 at;
  for (int step = 0; step < 17; ++step) at = move_towards(at, goal, 0.1F);
  EXPECT_FALSE(at == goal);
  EXPECT_TRUE(move_towards(at, goal, 0.1F) == goal);
  EXPECT_TRUE(move_towards(goal, goal, 0) == goal);
}

TEST(RandomStreams, DrawsAreFrozen) {
  RandomStream stream = Random(7, 3).stream("loot", Entity{5, 1});
  EXPECT_EQ(stream.bits(), 5423254736260146847U);
  EXPECT_EQ(stream.below(1000), 384U);
  EXPECT_EQ(stream.between(-50, 50), 2);
  EXPECT_EQ(bits_of(stream.uniform(2, 3)), 1075759719U);
  EXPECT_EQ(bits_of(stream.normal(10, 2)), 1087776963U);
}

TEST(RandomStreams, AreKeyedBySeedNameTickAndEntityAndNothingElse) {
  World world({.seed = 7});
  tick(world, 3);
  const std::uint64_t drawn = Random(7, 3).stream("a", Entity{5, 0}).bits();
  EXPECT_EQ(world.random().stream("a", Entity{5, 0}).bits(), drawn);
  EXPECT_NE(Random(8, 3).stream("a", Entity{5, 0}).bits(), drawn);
  EXPECT_NE(Random(7, 4).stream("a", Entity{5, 0}).bits(), drawn);
  EXPECT_NE(Random(7, 3).stream("b", Entity{5, 0}).bits(), drawn);
  EXPECT_NE(Random(7, 3).stream("a", Entity{6, 0}).bits(), drawn);
  EXPECT_NE(Random(7, 3).stream("a", Entity{5, 1}).bits(), drawn);
}

// One draw from each of many neighbouring streams, as a system makes them.
TEST(RandomStreams, DistributionsHaveTheirShape) {
  constexpr int kDraws = 60'000;
  std::array<int, 6> faces{};
  int hits = 0;
  int in_lowest_third = 0;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kDraws; ++i) {
    RandomStream stream = Random(1, i / 100).stream("shape", i % 100);
    ++faces.at(stream.between(1, 6) - 1);
    hits += stream.chance(0.25F);
    // A plain remainder would put half of them there.
    in_lowest_third += stream.below(std::uint64_t{3} << 62) < std::uint64_t{1} << 62;
    const double normal = stream.normal();
    sum += normal;
    squares += normal * normal;
  }
  for (const int count : faces) EXPECT_NEAR(count, kDraws / 6.0, 400);
  EXPECT_NEAR(hits, kDraws / 4.0, 450);
  EXPECT_NEAR(in_lowest_third, kDraws / 3.0, 500);
  EXPECT_NEAR(sum / kDraws, 0, 0.02);
  EXPECT_NEAR(squares / kDraws, 1, 0.03);
}

TEST(RandomStreams, RangesHoldAtTheirExtremes) {
  RandomStream stream = Random(1, 1).stream("edges");
  for (int i = 0; i < 100; ++i) ASSERT_EQ(stream.uniform(1, std::nextafter(1.0F, 2.0F)), 1);
  EXPECT_EQ(stream.between(INT32_MAX, INT32_MAX), INT32_MAX);
  EXPECT_NE(stream.between(INT32_MIN, INT32_MAX), stream.between(INT32_MIN, INT32_MAX));
  EXPECT_REFUSED(stream.below(0), "no random number is below 0");
  EXPECT_REFUSED(stream.between(2, 1), "between 2 and 1");
}

}  // namespace
}  // namespace sametick::test
