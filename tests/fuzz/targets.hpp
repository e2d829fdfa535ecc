// Our parsers as fuzzing sees them. Each says whether the input was taken. A refusal is fine; a
// crash, a hang, or any other kind of exception is a fault.
#pragma once

#include <string_view>

namespace ghostnote {

bool fuzz_midi(std::string_view bytes);
bool fuzz_model(std::string_view bytes);
bool fuzz_osc(std::string_view bytes);
bool fuzz_yaml(std::string_view bytes);

}  // namespace ghostnote
