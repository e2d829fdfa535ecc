#include "engine/eval/plots.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "engine/eval/loop_measures.hpp"

namespace ghostnote {
namespace {

constexpr std::array<std::string_view, 3> kInks{"#1c1c1c", "#c2410c", "#1d4ed8"};
constexpr std::string_view kPaper = "#f1f0ec";
constexpr int kLabelWidth = 80;

class Svg {
 public:
  Svg(int width, int height) {
    text_.precision(4);
    text_ << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " << width << ' ' << height
          << "' font-family='sans-serif' font-size='11'>\n";
    box(0, 0, width, height, "#fff");
  }

  void box(double x, double y, double width, double height, std::string_view ink,
           double depth = 1) {
    std::ostringstream& path = paths_[{order_.try_emplace(ink, order_.size()).first->second,
                                       static_cast<int>(std::ceil(8 * std::min(depth, 1.0)))}];
    path.precision(4);
    path << 'M' << x << ' ' << y << 'h' << width << 'v' << height << 'h' << -width << 'z';
  }
  // Labels are this program's own words, never a user's.
  void label(double x, double y, std::string_view words, std::string_view ink = kInks[0]) {
    labels_ << "<text x='" << x << "' y='" << y << "' fill='" << ink << "'>" << words
            << "</text>\n";
  }

  // Boxes of one ink and depth share a path, which keeps the files small.
  std::string finish() {
    for (const auto& [key, path] : paths_) {
      const auto ink = std::ranges::find(order_, key.first, &Order::value_type::second)->first;
      text_ << "<path fill='" << ink << "' opacity='" << key.second / 8.0 << "' d='" << path.str()
            << "'/>\n";
    }
    return text_.str() + labels_.str() + "</svg>\n";
  }

 private:
  using Order = std::map<std::string_view, std::size_t>;

  std::ostringstream text_;
  std::ostringstream labels_;
  Order order_;
  std::map<std::pair<std::size_t, int>, std::ostringstream> paths_;
};

}  // namespace

std::string velocity_heat_maps(std::span<const NamedDrums> sets) {
  constexpr int kColumns = 4 * kBarSteps;
  constexpr int kRows = 10;
  constexpr int kSide = 5;
  constexpr int kPanelWidth = kColumns * kSide + 16;
  constexpr int kPanelHeight = kRows * kSide + 8;
  Svg svg(kLabelWidth + kPanelWidth * std::ssize(sets), 44 + kPanelHeight * kVoices);
  svg.label(kLabelWidth, 38 + kPanelHeight * kVoices, "across: one bar; up: velocity");
  for (int set = 0; set < std::ssize(sets); ++set) {
    const int left = kLabelWidth + set * kPanelWidth;
    svg.label(left, 16, sets[set].name);
    for (int voice = 0; voice < kVoices; ++voice) {
      const int top = 24 + voice * kPanelHeight;
      if (set == 0) svg.label(4, top + 28, kVoiceNames[voice]);
      svg.box(left, top, kColumns * kSide, kRows * kSide, kPaper);
      std::map<std::pair<int, int>, double> counts;
      double most = 0;
      for (const Drums& loop : sets[set].loops) {
        for (int step = 0; step < kLoopSteps; ++step) {
          const Hit hit = loop[step][voice];
          if (!hit) continue;
          const int column = static_cast<int>(4 * (step + hit.offset + 0.5F)) % kColumns;
          most = std::max(most, ++counts[{column, static_cast<int>((1 - hit.velocity) * kRows)}]);
        }
      }
      for (const auto& [cell, count] : counts) {
        if (count < 0.02 * most) continue;
        svg.box(left + cell.first * kSide, top + cell.second * kSide, kSide, kSide,
                kInks[set % kInks.size()], std::sqrt(count / most));
      }
    }
  }
  return svg.finish();
}

std::string voices_per_loop_chart(std::span<const NamedDrums> sets) {
  constexpr int kFloor = 220;
  constexpr int kGroupWidth = 64;
  Svg svg(kGroupWidth * (kVoices + 1), kFloor + 40);
  svg.label(20, kFloor + 32,
            "voices in a two-bar loop, and the percentage of loops with that many");
  for (int set = 0; set < std::ssize(sets); ++set) {
    const std::string_view ink = kInks[set % kInks.size()];
    svg.label(kGroupWidth * 8, 20 + 14 * set, sets[set].name, ink);
    const std::vector<double> shares = voices_per_loop(sets[set].loops);
    const double height = (kFloor - 20) / std::max(0.6, std::ranges::max(shares));
    for (int voices = 1; voices <= kVoices; ++voices) {
      const double left = kGroupWidth * (voices - 0.7) + 20 * set;
      svg.box(left, kFloor - height * shares[voices], 18, height * shares[voices], ink);
      svg.label(left + 2, kFloor - height * shares[voices] - 3,
                std::to_string(std::lround(100 * shares[voices])), ink);
      if (set == 0) svg.label(left + 15, kFloor + 14, std::to_string(voices));
    }
  }
  return svg.finish();
}

std::string drum_grids(std::span<const NamedDrums> sets) {
  constexpr int kCell = 10;
  constexpr int kGridWidth = kLoopSteps * kCell + 16;
  constexpr int kGridHeight = kVoices * kCell + 26;
  std::size_t columns = 0;
  for (const NamedDrums& set : sets) columns = std::max(columns, set.loops.size());
  Svg svg(kLabelWidth + kGridWidth * static_cast<int>(columns), kGridHeight * std::ssize(sets) + 4);
  for (int set = 0; set < std::ssize(sets); ++set) {
    const int top = 20 + set * kGridHeight;
    svg.label(kLabelWidth, top - 5, sets[set].name);
    for (int voice = 0; voice < kVoices; ++voice) {
      svg.label(4, top + voice * kCell + 9, kVoiceNames[voice], "#777");
    }
    int left = kLabelWidth;
    for (const Drums& loop : sets[set].loops) {
      for (int step = 0; step < kLoopSteps; ++step) {
        if (step % 4 == 0)
          svg.box(left + step * kCell, top, 4 * kCell - 2, kVoices * kCell, kPaper);
        for (int voice = 0; voice < kVoices; ++voice) {
          const Hit hit = loop[step][voice];
          if (!hit) continue;
          svg.box(left + std::round((step + hit.offset) * kCell) + 1, top + voice * kCell + 1, 6,
                  kCell - 2, kInks[0], 0.1 + hit.velocity);
        }
      }
      left += kGridWidth;
    }
  }
  return svg.finish();
}

}  // namespace ghostnote
