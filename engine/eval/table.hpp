// Prints a Markdown table, row by row as the figures come.
#pragma once

#include <cmath>
#include <iomanip>
#include <ostream>
#include <string>
#include <vector>

namespace ghostnote {

class Table {
 public:
  Table(std::ostream& out, const std::string& title, const std::vector<std::string>& columns)
      : out_(out) {
    out_ << "\n### " << title << "\n\n|";
    for (const std::string& column : columns) out_ << ' ' << column << " |";
    out_ << "\n|";
    for (std::size_t column = 0; column < columns.size(); ++column) out_ << "---|";
    out_ << '\n';
  }

  // A figure that is not a number leaves its cell empty.
  void row(const std::string& name, const std::vector<double>& figures, int decimals = 3) const {
    out_ << "| " << name << " |" << std::fixed << std::setprecision(decimals);
    for (const double figure : figures) {
      if (!std::isnan(figure)) out_ << ' ' << figure;
      out_ << " |";
    }
    out_ << std::endl;
  }

 private:
  std::ostream& out_;
};

}  // namespace ghostnote
