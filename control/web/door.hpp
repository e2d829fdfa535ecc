// Who may use the page, and how they are invited. Any thread but the JACK callback.
#pragma once

#include <string>
#include <vector>

#include "control/config/config.hpp"

namespace ghostnote {

// `web.token`; or none on loopback; or else one that is made once and kept in the state folder.
std::string page_token(const Config& config);

// Whether `given` is `token`, in a time that tells nothing of where they differ.
bool is_token(std::string_view given, std::string_view token);

// Whether a Host header is one that no other site can point here: an address, or localhost. With
// `has_token`, this machine's own name will do too.
bool is_our_host(const std::string& header, bool has_token);

// The page's link, for each address that it can be reached at.
std::vector<std::string> page_links(const Config& config, const std::string& token);

// Lines of half blocks, for a terminal with a dark ground. Empty if `text` doesn't fit.
std::string qr_code(const std::string& text);

}  // namespace ghostnote
