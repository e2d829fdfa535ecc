// Rounding for the JACK callback. std::lround is a call into pages that nothing else keeps warm.
#pragma once

namespace ghostnote {

template <typename Whole>
constexpr Whole nearest(double value) noexcept {
  return static_cast<Whole>(value < 0 ? value - 0.5 : value + 0.5);
}

}  // namespace ghostnote
