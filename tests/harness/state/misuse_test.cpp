#include <gmock/gmock.h>

#include <cmath>

#include "base/error.hpp"
#include "support/model_state.hpp"

namespace sametick::harness::test {
namespace {

using testing::HasSubstr;

// Empty if there is none.
std::string misuse_in(const std::function<void()>& calls) {
  try {
    calls();
  } catch (const Misuse& misuse) {
    return misuse.what();
  }
  return {};
}

class Showing : public testing::Test {
 protected:
  enum : std::int32_t { kUnit, kRules };
  enum : std::int32_t { kHp, kSpeed, kTrio, kPath, kLimit };

  std::string refusal(const std::function<void(StateView&)>& show, bool dense_ids = false) {
    const Component unit{
        "Unit", {{"hp", Type::kI8}, {"speed", Type::kF32}, {"trio", Type::kU8, 3}, {"path", Type::kF32, 0}}};
    const Component rules{.name = "Rules", .fields = {{"limit", Type::kU32}}, .global = true};
    const auto view = view_for({.components = {unit, rules}, .dense_ids = dense_ids});
    return misuse_in([&] {
      view->begin({});
      show(*view);
      view->end();
    });
  }
  std::string table_refusal() {
    return refusal([&](StateView& view) { view.put_table(table_); });
  }

  struct Unit {
    std::int8_t hp;
    float speed;
    std::uint8_t trio[3];
    sametick_span path;
  } units_[2] = {};
  std::uint64_t ids_[2] = {9, 4};
  sametick_column columns_[4] = {{&units_[0].hp, sizeof(Unit)},
                                 {&units_[0].speed, sizeof(Unit)},
                                 {&units_[0].trio, sizeof(Unit)},
                                 {&units_[0].path, sizeof(Unit)}};
  sametick_table table_{sizeof table_, kUnit, 2, columns_, 4, ids_};
};

TEST_F(Showing, AcceptsASoundTable) { EXPECT_EQ(table_refusal(), ""); }

TEST_F(Showing, RefusesDuplicateIds) {
  const char* message = "duplicate id: `Unit` is shown twice for entity 9";
  for (const std::uint64_t between : {9, 3, 12}) {
    EXPECT_EQ(refusal([&](StateView& view) {
                view.put_int(kHp, 9, 1);
                view.put_f32(kSpeed, between, 1);
                view.put_int(kHp, 9, 1);
              }),
              message);
  }
  ids_[1] = 9;
  EXPECT_EQ(table_refusal(), message);
}

TEST_F(Showing, RefusesAValueThatDoesNotFitItsField) {
  EXPECT_EQ(refusal([](StateView& view) { view.put_f32(kHp, 3, 1); }),
            "`Unit.hp` has the type i8, but entity 3 is given an f32");
  EXPECT_THAT(refusal([](StateView& view) { view.put_f64(kSpeed, 3, 1); }), HasSubstr("given an f64"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kSpeed, 3, 0); }), HasSubstr("the integer 0"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kTrio, 3, 0); }), HasSubstr("the type u8[3]"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kHp, 3, 128); }), HasSubstr("the integer 128"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kHp, 3, -129); }), HasSubstr("the integer -129"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kLimit, 0, -1); }), HasSubstr("the integer -1"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_items(kTrio, 3, "ab", 2); }),
              HasSubstr("given 2 items"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_items(kPath, 3, nullptr, 2); }), HasSubstr("at NULL"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_items(kPath, 3, "", SIZE_MAX); }), HasSubstr("128 MiB"));
}

TEST_F(Showing, RefusesAPartialRow) {
  EXPECT_EQ(refusal([](StateView& view) { view.put_int(kHp, 3, -128); }),
            "entity 3 has a partial row: `Unit.speed` is not shown");
}

TEST_F(Showing, RefusesIdsAndHandlesThatCannotBe) {
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kLimit, 1, 0); }), HasSubstr("is global"));
  EXPECT_THAT(refusal([](StateView& view) { view.put_int(kHp, kDenseIdsEnd, 0); }, true),
              HasSubstr("below 2^32"));
  EXPECT_EQ(refusal([](StateView& view) { view.put_int(-1, 0, 0); }), "-1 is no field's handle");
  EXPECT_EQ(refusal([](StateView& view) { view.put_component(2, 0, true); }), "2 is no component's handle");
}

TEST_F(Showing, RefusesAComponentThatIsShownInTwoWays) {
  const auto table = [&](StateView& view) { view.put_table(table_); };
  const auto field = [&](StateView& view) { view.put_int(kHp, 1, 1); };
  EXPECT_THAT(refusal([&](StateView& view) { table(view), field(view); }), HasSubstr("both as a table"));
  EXPECT_THAT(refusal([&](StateView& view) { field(view), table(view); }), HasSubstr("both as a table"));
  EXPECT_THAT(refusal([&](StateView& view) { table(view), table(view); }), HasSubstr("in two tables"));
}

TEST_F(Showing, RefusesAnUnknownColumnLayout) {
  units_[1].path.count = 2;
  EXPECT_EQ(table_refusal(), "`Unit.path` of entity 4 has 2 items, at NULL");
  columns_[kPath].item_stride = 3;
  EXPECT_THAT(table_refusal(), HasSubstr("`Unit.path` has an item_stride of 3 bytes, but each item takes 4"));
  columns_[kTrio].stride = static_cast<std::size_t>(-32);
  EXPECT_THAT(table_refusal(), HasSubstr("`Unit.trio` has a stride of"));
  columns_[kSpeed].stride = 0;
  EXPECT_EQ(table_refusal(), "the column of `Unit.speed` has a stride of 0 bytes, but each row takes 4");
  columns_[kHp].data = nullptr;
  EXPECT_EQ(table_refusal(), "the column of `Unit.hp` has NULL for its data");
  table_.columns = nullptr;
  EXPECT_THAT(table_refusal(), HasSubstr("NULL for its columns"));
  table_.id_stride = 4;
  EXPECT_THAT(table_refusal(), HasSubstr("id_stride of 4"));
  table_.column_count = 3;
  EXPECT_THAT(table_refusal(), HasSubstr("column_count of 3, but needs 4"));
  table_.struct_size = 0;
  EXPECT_THAT(table_refusal(), HasSubstr("sametick_table has the unknown struct_size 0"));
}

TEST_F(Showing, TakesATableFromANewerHeaderUnlessItUsesWhatIsNew) {
  struct {
    sametick_table table;
    std::uint64_t added;
  } newer{table_, 0};
  newer.table.struct_size = sizeof newer;
  EXPECT_EQ(refusal([&](StateView& view) { view.put_table(newer.table); }), "");
  newer.added = 1;
  EXPECT_THAT(refusal([&](StateView& view) { view.put_table(newer.table); }), HasSubstr("a newer sametick"));
}

TEST_F(Showing, GivesNoDigestAfterAnErrorThatWasOverlooked) {
  EXPECT_EQ(refusal([](StateView& view) { view.remember_error("first"), view.remember_error("second"); }),
            "first");
}

class Declaring : public testing::Test {
 protected:
  SchemaBuilder builder_;
  std::int32_t unit_ = builder_.declare_component("Unit", 0);
  std::int32_t hp_ = builder_.declare_field(unit_, "hp", SAMETICK_I32, 1, 0);
};

TEST_F(Declaring, TheSameAgainGivesTheSameHandleEvenOnceFrozen) {
  EXPECT_EQ(builder_.declare_field(unit_, "name", SAMETICK_TEXT, 1, 0), hp_ + 1);
  builder_.freeze();
  EXPECT_EQ(builder_.declare_component("Unit", 0), unit_);
  EXPECT_EQ(builder_.declare_field(unit_, "name", SAMETICK_TEXT, SAMETICK_VARIABLE, 0), hp_ + 1);
  EXPECT_THAT(misuse_in([&] { builder_.declare_component("Late", 0); }),
              HasSubstr("`Late` is declared too late"));
}

TEST_F(Declaring, RefusesAFieldThatChangesType) {
  EXPECT_EQ(misuse_in([&] { builder_.declare_field(unit_, "hp", SAMETICK_F32, 1, 0); }),
            "`Unit.hp` changes type from i32 to f32");
  EXPECT_EQ(misuse_in([&] { builder_.declare_field(unit_, "hp", SAMETICK_I32, 2, 0); }),
            "`Unit.hp` changes type from i32 to i32[2]");
}

TEST_F(Declaring, RefusesWhatCannotBe) {
  EXPECT_THAT(misuse_in([&] { builder_.declare_field(unit_, "a", 99, 1, 0); }), HasSubstr("unknown type 99"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_field(5, "a", SAMETICK_U8, 1, 0); }),
              HasSubstr("no component's"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_field(unit_, "a", SAMETICK_TEXT, 8, 0); }),
              HasSubstr("array of U8"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_component("A", 1024); }), HasSubstr("unknown flags"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_component("", 0); }), HasSubstr("is empty"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_component("a,b", 0); }), HasSubstr("comma"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_component(std::string(1025, 'a'), 0); }),
              HasSubstr("limit is 1024"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_input("a", SAMETICK_F32, 0, 1); }), HasSubstr("must be BOOL"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_input("a", SAMETICK_I64, 1, 0); }), HasSubstr("empty range"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_input("a", SAMETICK_F64, 0, HUGE_VAL); }),
              HasSubstr("finite ends"));
  EXPECT_THAT(misuse_in([&] { builder_.declare_input("a", SAMETICK_F64, -HUGE_VAL, 0); }),
              HasSubstr("finite ends"));
  EXPECT_NO_THROW(builder_.declare_input("any", SAMETICK_I64, -HUGE_VAL, HUGE_VAL));
  EXPECT_THAT(misuse_in([&] { builder_.declare_players(0); }), HasSubstr("at least one"));
  builder_.declare_component("Generation", SAMETICK_GENERATIONS);
  EXPECT_THAT(misuse_in([&] { builder_.freeze(); }), HasSubstr("cannot hold generations"));
  builder_.declare_field(unit_, "huge", SAMETICK_F64, UINT32_MAX, 0);
  EXPECT_THAT(misuse_in([&] { builder_.freeze(); }), HasSubstr("bytes in a row of `Unit`"));
}

}  // namespace
}  // namespace sametick::harness::test
