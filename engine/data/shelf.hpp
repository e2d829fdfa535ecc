// Draws stretches of drumming from some splits of a corpus, and varies them.
#pragma once

#include <array>
#include <vector>

#include "engine/data/corpus.hpp"
#include "engine/data/dice.hpp"
#include "engine/data/recipe.hpp"

namespace ghostnote {

struct Excerpt {
  std::vector<StepHits> drums;
  std::vector<Hit> taps;
  Conditions conditions;
  int slot = 0;  // Of the first step.
  bool played = false;
};

class Shelf {
 public:
  Shelf(const Corpus& corpus, Split first, Split last);

  bool has(Lesson lesson) const;

  // `steps` steps of drums from `slot` of some bar. Electronic kits repeat to fill them.
  Excerpt drums(Origin origin, int steps, int slot, Dice& dice) const;
  // The same from a song, with its bass or keys as the taps.
  Excerpt with_part(Source source, int steps, int slot, Dice& dice) const;
  // The last full bar of a drummer's fill, in `style` if there is one.
  std::vector<StepHits> fill_bar(int style, Dice& dice) const;

 private:
  struct SongBar {
    const Take* song;
    int bar;
  };

  // A take stands here about as often as the root of its length, so long ones don't rule.
  std::array<std::vector<const Take*>, kOriginNames.size()> takes_;
  std::array<std::vector<SongBar>, kHeardSources> part_bars_;
  std::array<std::vector<const Take*>, kStyleNames.size()> fills_;
};

// As another drummer might play it: each voice on its own velocity curve, the whole a little
// ahead or behind, and faster or slower.
void vary_touch(Excerpt& excerpt, Dice& dice);

// Swaps in the kick or the cymbals of another beat of about the same tempo, in the host's timing.
// A few hundred performances so become too many to learn by heart.
void graft(Excerpt& host, const Shelf& shelf, Dice& dice);

// Hits stay audible and within their step.
Hit louder(Hit hit, float gain);
Hit later(Hit hit, float steps);

}  // namespace ghostnote
