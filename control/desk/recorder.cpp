#include "control/desk/recorder.hpp"

#include <algorithm>
#include <utility>

#include "control/system/log.hpp"

namespace ghostnote {
namespace {

constexpr std::size_t kMaxEvents =
    40'000;  // Far above 256 busy bars; a flood pushes out the oldest.

void insert_in_order(std::deque<Event>& events, const Event& event) {
  events.insert(std::ranges::upper_bound(events, time_of(event), {}, time_of), event);
  if (events.size() > kMaxEvents) events.pop_front();
}

Ticks bar_line_of(const BeatPlayed& beat) { return beat.time - kStep * beat.place.step; }

}  // namespace

void Recorder::add(const Event& event) {
  insert_in_order(events_, event);
  if (file_) insert_in_order(unwritten_, event);
  const auto* beat = std::get_if<BeatPlayed>(&event);
  if (beat == nullptr || (!bar_lines_.empty() && bar_lines_.back() == bar_line_of(*beat))) return;
  bar_lines_.push_back(bar_line_of(*beat));
  if (bar_lines_.size() > kMaxKeptBars + 1) bar_lines_.pop_front();
  events_.erase(events_.begin(), first_from(bar_lines_.front()));
}

Ticks Recorder::bar_line(std::size_t bars) const {
  return bar_lines_[bar_lines_.size() - 1 - std::min(bars, bar_lines_.size() - 1)];
}

std::deque<Event>::const_iterator Recorder::first_from(Ticks line) const {
  return std::ranges::lower_bound(events_, line - kStep / 2, {}, time_of);  // An early downbeat.
}

void Recorder::set_recording(bool on, bool rolling) {
  if (on == (file_ != nullptr)) return;
  if (on) {
    file_ = std::make_shared<File>();
    if (rolling && !bar_lines_.empty()) unwritten_.assign(first_from(bar_line(0)), events_.cend());
    return;
  }
  flush(false);
  if (take_) {
    take_->end_notes();
    append(take_->take());
  }
  file_.reset();
  take_.reset();
  unwritten_.clear();
}

void Recorder::flush(bool rolling) {
  if (unwritten_.empty()) return;
  if (!take_) {
    const auto beat = std::ranges::find_if(
        unwritten_, [](const Event& event) { return std::holds_alternative<BeatPlayed>(event); });
    if (beat == unwritten_.end()) return;
    take_.emplace(bar_line_of(std::get<BeatPlayed>(*beat)));
  }
  const Ticks until = time_of(unwritten_.back()) - (rolling ? kQuarter : Ticks(0));
  for (; !unwritten_.empty() && time_of(unwritten_.front()) <= until; unwritten_.pop_front()) {
    take_->add(unwritten_.front());
  }
  append(take_->take());
}

void Recorder::append(const std::string& bytes) {
  errands_.run(
      [file = file_, &store = store_, bytes] {
        if (std::exchange(file->failed, true)) return;
        if (!file->growing) {
          const std::filesystem::path path = store.new_recording("show");
          file->growing.emplace(path);
          log_info("recording to " + path.string());
        }
        file->growing->append(bytes);
        file->failed = false;
      },
      [this](const std::string& error) {
        if (!error.empty()) on_failure_(error);
      });
}

void Recorder::keep(int bars, const Listener& reply) {
  if (bar_lines_.empty()) throw Refusal("nothing has been played yet");
  Take take(bar_line(bars));
  std::for_each(first_from(bar_line(bars)), events_.cend(), [&](auto& event) { take.add(event); });
  take.end_notes();
  const auto path = std::make_shared<std::filesystem::path>();
  errands_.run(
      [path, &store = store_, bytes = take.take()] {
        *path = store.new_recording("keep");
        GrowingFile(*path).append(bytes);
        log_info("kept " + path->string());
      },
      [path, reply](const std::string& error) {
        reply(error.empty() ? Message{"/kept", {path->filename().string()}}
                            : error_message("/keep", error));
      });
}

}  // namespace ghostnote
