#include "control/web/page.hpp"

#include <map>

namespace ghostnote {

std::optional<PageFile> page_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "page_files.inc"
  };
  const auto found = files.find(name);
  if (found == files.end()) return {};
  return PageFile{found->second, name.ends_with(".js")    ? "text/javascript; charset=utf-8"
                                 : name.ends_with(".css") ? "text/css; charset=utf-8"
                                 : name.ends_with(".svg") ? "image/svg+xml"
                                                          : "text/html; charset=utf-8"};
}

}  // namespace ghostnote
