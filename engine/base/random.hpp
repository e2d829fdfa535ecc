// Random numbers that can be replayed: each is a pure function of a seed and of where it is used,
// so the order of calls never matters. Any thread.
#pragma once

#include <cstdint>

namespace ghostnote {

// A new seed for one use of `seed`, named by any integers: derive(seed, bar, voice).
template <typename... Keys>
constexpr std::uint64_t derive(std::uint64_t seed, Keys... keys) noexcept {
  const auto stir = [&seed](std::uint64_t key) {  // SplitMix64's finaliser.
    seed += 0x9e3779b97f4a7c15ULL * (key + 1);
    seed = (seed ^ (seed >> 30)) * 0xbf58476d1ce4e5b9ULL;
    seed = (seed ^ (seed >> 27)) * 0x94d049bb133111ebULL;
    seed ^= seed >> 31;
  };
  (stir(static_cast<std::uint64_t>(keys)), ...);
  return seed;
}

// Evenly spread between 0 and 1, and never either.
template <typename... Keys>
constexpr float uniform(std::uint64_t seed, Keys... keys) noexcept {
  return (static_cast<float>(derive(seed, keys..., 0) >> 41) + 0.5F) / (1 << 23);
}

}  // namespace ghostnote
