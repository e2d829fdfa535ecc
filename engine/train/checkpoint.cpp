#include "engine/train/checkpoint.hpp"

#include <sstream>

#include "engine/base/files.hpp"

namespace ghostnote {

void write_checkpoint(const std::filesystem::path& path, ModelFile model, const Learner& learner,
                      const Standing& standing) {
  std::ostringstream header;
  header.precision(17);
  header << standing.done << ' ' << standing.stale_checks << ' ' << standing.best_loss;
  std::string memories;
  for (const Memory memory : kMemories) {
    learner.store(memory, model);
    const std::string bytes = serialize_model(model);
    header << ' ' << bytes.size();
    memories += bytes;
  }
  write_file(path, header.str() + '\n' + memories);
}

Standing read_checkpoint(const std::filesystem::path& path, const ModelFile& model,
                         Learner& learner) {
  const std::string bytes = read_file(path, std::size_t{1} << 30);
  std::size_t place = bytes.find('\n') + 1;
  std::istringstream header(bytes.substr(0, place));
  Standing standing;
  header >> standing.done >> standing.stale_checks >> standing.best_loss;
  try {
    for (const Memory memory : kMemories) {
      std::size_t size = 0;
      if (!(header >> size) || size > bytes.size() - place || standing.done < 0) {
        throw std::runtime_error("not a whole checkpoint");
      }
      const ModelFile saved = parse_model(std::string_view(bytes).substr(place, size));
      if (saved.kind != model.kind || saved.shape != model.shape) {
        throw std::runtime_error("a checkpoint of another recipe");
      }
      learner.restore(memory, saved);
      place += size;
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path.string() + ": " + error.what() +
                             "; move it away to start afresh");
  }
  return standing;
}

}  // namespace ghostnote
