// Reads the public data sets, or a user's own drumming, into a corpus.
#pragma once

#include <filesystem>
#include <ostream>

#include "engine/data/corpus.hpp"

namespace ghostnote {

// Any may be empty.
struct DataFolders {
  std::filesystem::path gmd;         // Holds info.csv. Its test rows are never read.
  std::filesystem::path lakh_drums;  // These two hold train/ and validation/.
  std::filesystem::path lakh_songs;
  std::filesystem::path electronic;  // Holds catalog.json.
};

// A MIDI file that can't be read is named in `log` and left out.
Corpus prepare_corpus(const DataFolders& folders, std::ostream& log);

// Every 4/4 MIDI file under `folder`, as beats. The last fifth of each long one is held out.
// Throws if they hold fewer than 8 bars of drums.
Corpus read_own_drumming(const std::filesystem::path& folder, std::ostream& log);

}  // namespace ghostnote
