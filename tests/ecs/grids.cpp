#include <sametick/grid.hpp>

#include "support.hpp"

namespace sametick::test::grids {
namespace {

TEST(Grids, OneCellOfALargeMapIsOnePageToShowAndToSave) {
  World world;
  const Grid<std::uint8_t> map = make_grid<std::uint8_t>(world, 1000, 700, 9);
  Snapshot saved = world.save();
  const Snapshot base = saved;
  detail::Column& column = detail::Inspector::storage(world).find_table("uint8")->columns[0];
  std::fill_n(column.unshown, column.summary_words(), 0);

  map.set(999, 699, 1);
  world.save(saved);
  Numbers pages;
  detail::for_each_bit({column.unshown, column.summary_words()},
                       [&](std::size_t page) { pages.push_back(static_cast<int>(page)); });
  EXPECT_EQ(pages, Numbers{699'999 / 256});
  const Bytes delta = saved.encode_delta(base);
  EXPECT_LT(delta.size(), 400U);

  world.restore(base);
  EXPECT_EQ(map.at(999, 699), 9);
  world.restore(world.decode(delta, base));
  EXPECT_EQ(map.cells().back(), 1);
  world.restore(world.decode(base.encode()));
  EXPECT_EQ(map.at(999, 699), 9);
}

TEST(Grids, MisuseIsRefused) {
  World world;
  EXPECT_REFUSED(grid_of<Item>(world), "there is no grid of Item");
  EXPECT_REFUSED(make_grid<Item>(world, 0, 5), "cannot be 0 by 5");
  EXPECT_REFUSED(make_grid<Item>(world, 65536, 65536), "from 1 to 2^28 cells");
  const Grid<const Item> map = make_grid<Item>(world, 3, 2);
  EXPECT_REFUSED(make_grid<Item>(world, 3, 2), "made twice");
  EXPECT_REFUSED(map.at(3, 0), "the cell 3,0 is outside the grid of Item, which is 3 by 2");
  EXPECT_REFUSED(map.at(0, -1), "outside");
  EXPECT_REFUSED(world.spawn(Item{}), "two things in this world are named Item");
  script(world, "Dig", [](World& own) { grid_of<Item>(own).set(0, 0, {1}); }).uses<Grid<const Item>>();
  EXPECT_REFUSED(world.tick(), "uses<Grid<Item>>()");
}

TEST(Grids, ASnapshotOfAnotherMapIsRefused) {
  World wide;
  World tall;
  make_grid<Item>(wide, 3, 2);
  make_grid<Item>(tall, 2, 3);
  EXPECT_REFUSED(tall.restore(wide.save()), "grid of Item has another size");
  EXPECT_REFUSED(tall.decode(state_of(wide)), "grid of Item has another size");
}

TEST(Grids, ALocalOneIsLeftAloneByARestore) {
  World world;
  const Grid<Camera> fog = make_grid<Camera>(world, 2, 2);
  const Bytes before = state_of(world);
  fog.set(1, 1, {5});
  EXPECT_EQ(state_of(world), before);
  world.restore(world.decode(before));
  EXPECT_EQ(fog.at(1, 1).zoom, 5);
}

}  // namespace
}  // namespace sametick::test::grids
