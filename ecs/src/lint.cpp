#include "lint.hpp"

#include <algorithm>

#include "access.hpp"
#include "fail.hpp"

namespace sametick::detail {
namespace {

bool plays_commands(const Node& group) {
  return !group.plays_at_begin.empty() || !group.plays_at_end.empty();
}

bool has_use(const Node& node, const Table& table, bool changing) {
  const auto& accesses = node.spec.declaration.accesses;
  return std::any_of(accesses.begin(), accesses.end(), [&](const Access& access) {
    return access.table == table.id && changes(access.use) == changing;
  });
}

// The two groups, or the nodes themselves, that are siblings. None if one node is inside the other.
std::optional<std::pair<const Node*, const Node*>> sibling_ancestors(const Node& first, const Node& second) {
  for (const Node* a = &first; a != nullptr; a = a->parent) {
    for (const Node* b = &second; b != nullptr; b = b->parent) {
      if (a != b && a->parent == b->parent) return std::pair(a, b);
    }
  }
  return std::nullopt;
}

class Linter {
 public:
  Linter(const Scheduler& scheduler, const Storage& storage) : scheduler_(scheduler), storage_(storage) {
    for (const Node* node : scheduler.tree.declared_order()) {
      if (!node->spec.group || (!node->built_in && plays_commands(*node))) actors_.push_back(node);
    }
  }

  std::vector<LintFinding> run() {
    for (const LintFinding& dropped : scheduler_.tree.dropped_edges()) report(dropped);
    check_tick_rate(*scheduler_.tree.find(FixedStep));
    for (std::size_t i = 0; i < actors_.size(); ++i) {
      for (std::size_t j = i + 1; j < actors_.size(); ++j) check_order(*actors_[i], *actors_[j]);
    }
    for (const Node* node : actors_) {
      if (node->spec.group) continue;
      if (node->per_frame()) {
        check_frame_system(*node);
      } else {
        check_tick_system(*node);
      }
      if (node->spec.parallel) check_jobs(*node);
    }
    for (const auto& table : storage_.tables()) {
      if (!table->own && table->type().kind == Kind::Singleton) check_single_writer(*table);
    }
    return std::move(findings_);
  }

 private:
  // A group's waivers hold for its members, and a waiver that names a group is about its members.
  [[nodiscard]] bool waived(const LintFinding& finding, std::size_t by) const {
    const Node* other = finding.systems.size() == 2 ? scheduler_.tree.find(finding.systems[1 - by]) : nullptr;
    for (const Node* node = scheduler_.tree.find(finding.systems[by]); node != nullptr; node = node->parent) {
      for (const auto& [kind, name] : node->spec.waivers) {
        if (kind != finding.kind && !(kind == Lint::Ambiguous && finding.kind == Lint::LateRead)) continue;
        if (name.empty() || name == finding.component) return true;
        for (const Node* at = other; at != nullptr; at = at->parent) {
          if (at->name() == name) return true;
        }
      }
    }
    return false;
  }

  void report(LintFinding finding) {
    for (std::size_t by = 0; by < finding.systems.size(); ++by) {
      if (waived(finding, by)) return;
    }
    findings_.push_back(std::move(finding));
  }

  [[nodiscard]] std::string subject_of(const Conflict& conflict) const {
    if (conflict.table == Conflict::kWorld) return "the world";
    return conflict.table == Conflict::kInput ? "the input" : storage_.tables()[conflict.table]->name;
  }

  void check_order(const Node& first, const Node& second) {
    const auto siblings = sibling_ancestors(first, second);
    if (!siblings || siblings->first->precedes(*siblings->second)) return;
    const bool playback = first.spec.group || second.spec.group;
    const std::optional<Conflict> conflict =
        playback ? Conflict{Conflict::kWorld} : find_conflict(first, second, Grain::Entities);
    if (!conflict) return;
    const std::string subject = subject_of(*conflict);
    const std::string& earlier = siblings->first->name();
    const std::string& later = siblings->second->name();
    LintFinding finding{Lint::Ambiguous,
                        {first.name(), second.name()},
                        subject,
                        "",
                        concat({"declare ", later, " after ", earlier})};
    if (conflict->first_only_reads) {
      finding.kind = Lint::LateRead;
      finding.message =
          concat({first.name(), " reads ", subject, " before ", second.name(), " writes it, so sees it a ",
                  first.per_frame() ? "frame" : "tick", " late, and nothing orders them"});
      finding.fix = concat({"declare ", earlier, " after ", later, "; or before it, if the delay is meant"});
    } else if (conflict->table >= Conflict::kInput) {
      finding.message = concat({first.name(), " and ", second.name(), " can each affect the other through ",
                                subject, ", and nothing orders them"});
    } else if (has_use(second, *storage_.tables()[conflict->table], true)) {
      finding.message = concat(
          {first.name(), " and ", second.name(), " both write ", subject, ", and nothing orders them"});
    } else {
      finding.message = concat(
          {first.name(), " writes ", subject, " and ", second.name(), " reads it, and nothing orders them"});
    }
    report(std::move(finding));
  }

  [[nodiscard]] bool synced(const Table& table) const {
    if (table.holds_data()) return !table.local;
    if (table.type().kind == Kind::Service) return scheduler_.services.state_table(table.id) != nullptr;
    return std::any_of(actors_.begin(), actors_.end(),
                       [&](const Node* node) { return !node->per_frame() && has_use(*node, table, false); });
  }

  void check_frame_system(const Node& node) {
    const auto warn = [&](const std::string& subject, Words what, Words fix) {
      report({Lint::FrameWritesSynced,
              {node.name()},
              subject,
              concat({node.name(), " runs once a frame, in ", node.spec.parent, ", but ", concat(what)}),
              concat(fix)});
    };
    if (node.exclusive()) {
      return warn("the world", {"may write anything in the world"},
                  {"move it to FixedStep, take a const World&, or list what it touches"});
    }
    if (node.queues_commands() && node.phase != Phase::Presentation) {
      warn("commands", {"its commands can change synced entities"},
           {"move it to FixedStep, or to Presentation, whose entities are its own"});
    }
    for (const auto& table : storage_.tables()) {
      if (!has_use(node, *table, true) || !synced(*table)) continue;
      warn(table->name, {"writes ", table->name, ", which is synced state"},
           {"move it to FixedStep, or ",
            table->holds_data() ? "make " + table->name + " local" : "go through an input"});
    }
  }

  void check_tick_system(const Node& node) {
    const Node* playback =
        node.spec.playback_group.empty() ? nullptr : scheduler_.tree.find(node.spec.playback_group);
    if (playback != nullptr && playback->per_frame()) {
      report(
          {Lint::TickReadsFrame,
           {node.name()},
           "commands",
           concat({node.name(), " runs in ticks, but its commands play once a frame, in ", playback->name()}),
           "play them in FixedStep, or in a group inside it"});
    }
    for (const auto& table : storage_.tables()) {
      if (synced(*table) || !(has_use(node, *table, false) || has_use(node, *table, true))) continue;
      const auto writer = std::find_if(actors_.begin(), actors_.end(), [&](const Node* other) {
        return other->per_frame() && has_use(*other, *table, true);
      });
      const bool viewer = same_type(table->type(), type_of<Viewer, Kind::Singleton>());
      if ((writer == actors_.end() && !viewer) || table->type().kind == Kind::Event) continue;
      LintFinding finding{Lint::TickReadsFrame,
                          {node.name()},
                          table->name,
                          concat({node.name(), " runs in ticks, but reads ", table->name, ", which ",
                                  viewer ? "presenting" : (*writer)->name(), " writes once a frame"}),
                          "pass the value in as an input, which is latched for each tick"};
      if (!viewer) finding.systems.push_back((*writer)->name());
      report(std::move(finding));
    }
  }

  void check_tick_rate(const Node& fixed_step) {
    const Pacing::Mode mode = fixed_step.spec.rate.mode;
    if (mode != Pacing::Mode::Variable && mode != Pacing::Mode::Every) return;
    report({Lint::TickReadsFrame,
            {fixed_step.name()},
            "Time",
            "the rate of FixedStep makes the length of a tick depend on the frames",
            "use Rate::fixed or Rate::one_step, and give this rate to a group inside it"});
  }

  // A parallel system's jobs would all write it at once, which is a race.
  void check_jobs(const Node& node) {
    const auto warn = [&](const char* kind, std::string_view name) {
      report({Lint::SingletonWriters,
              {node.name()},
              std::string(name),
              concat({node.name(), " runs as parallel jobs, which can all write ", kind, name}),
              "gather their results with Query::reduce or events, or remove parallel()"});
    };
    for (const auto& table : storage_.tables()) {
      if (table->type().kind == Kind::Singleton && has_use(node, *table, true))
        warn("the singleton ", table->name);
    }
    for (const Type* state : node.spec.declaration.states) warn("its state ", state->name);
  }

  void check_single_writer(const Table& singleton) {
    const Node* owner = nullptr;
    for (const Node* node : actors_) {
      if (!has_use(*node, singleton, true)) continue;
      if (owner == nullptr) {
        owner = node;
        continue;
      }
      report({Lint::SingletonWriters,
              {owner->name(), node->name()},
              singleton.name,
              concat({owner->name(), " and ", node->name(), " both write the singleton ", singleton.name}),
              "let one of them own it, and have the other send it an event"});
    }
  }

  const Scheduler& scheduler_;
  const Storage& storage_;
  std::vector<const Node*> actors_;  // Systems, and the user's groups that play commands.
  std::vector<LintFinding> findings_;
};

}  // namespace

std::vector<LintFinding> lint(const Scheduler& scheduler, const Storage& storage) {
  return Linter(scheduler, storage).run();
}

}  // namespace sametick::detail
