#include "sametick/ecs/snapshot.hpp"

#include "fail.hpp"
#include "image.hpp"

namespace sametick {
namespace {

const detail::Image& content_of(const std::unique_ptr<detail::Image>& image) {
  if (image == nullptr) detail::fail({"the snapshot is empty: nothing was saved into it"});
  return *image;
}

}  // namespace

Snapshot::Snapshot() = default;
Snapshot::Snapshot(const Snapshot& other) { *this = other; }
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

Snapshot& Snapshot::operator=(const Snapshot& other) {
  if (other.empty()) image_.reset();
  if (other.empty() || this == &other) return *this;
  if (empty()) image_ = std::make_unique<detail::Image>();
  const auto& tables = other.image_->tables;
  for (std::size_t i = 0; i < tables.size(); ++i)
    image_->update(i, tables[i]->name, tables[i]->own, tables[i]->column);
  image_->tables.resize(tables.size());
  image_->tick = other.image_->tick;
  image_->local = other.image_->local;
  return *this;
}

bool Snapshot::empty() const { return image_ == nullptr; }
std::uint64_t Snapshot::tick() const { return content_of(image_).tick; }
std::vector<std::byte> Snapshot::encode(LocalValues local) const {
  return detail::encode_image(content_of(image_), nullptr, local);
}

std::vector<std::byte> Snapshot::encode_delta(const Snapshot& base, LocalValues local) const {
  return detail::encode_image(content_of(image_), base.image_.get(), local);
}

void World::save(Snapshot& into) {
  scheduler_->require_idle("save");
  start();
  if (into.empty()) into.image_ = std::make_unique<detail::Image>();
  detail::save_image(storage_, *into.image_);
}

Snapshot World::save() {
  Snapshot snapshot;
  save(snapshot);
  return snapshot;
}

void World::restore(const Snapshot& snapshot) {
  scheduler_->require_idle("restore");
  start();
  detail::restore_image(content_of(snapshot.image_), storage_);
  scheduler_->services.tell_of_restore(*this);
}

Snapshot World::decode(std::span<const std::byte> bytes, const Snapshot& base) {
  start();
  Snapshot decoded;
  decoded.image_ = std::make_unique<detail::Image>(detail::decode_image(bytes, base.image_.get(), storage_));
  return decoded;
}

World World::clone() {
  scheduler_->require_idle("clone the world");
  start();
  return World(this);
}

World::World(World* original) : World(WorldOptions{.entities_max = original->storage_.entities_max()}) {
  // In the same order, as systems refer to tables by number.
  for (const auto& table : std::span(original->storage_.tables()).subspan(storage_.tables().size())) {
    detail::Table& copy =
        table->own ? storage_.own_table(table->type(), table->name) : storage_.table(table->type());
    copy.local = table->local;
    copy.bookkeeping = table->bookkeeping;
    copy.width = table->width;
    copy.height = table->height;
  }
  scheduler_->copy_from(*original->scheduler_);
  detail::copy_columns(original->storage_, storage_);
}

}  // namespace sametick
