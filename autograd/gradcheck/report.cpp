// Puts a gradient check's report into words.
#include <tapegrad/autograd/gradcheck/report.hpp>

#include <iomanip>
#include <locale>
#include <sstream>

namespace tapegrad {
namespace {

void print_element(std::ostream& out, const std::string& name,
                   const std::vector<std::int64_t>& index) {
  out << name;
  for (std::size_t dim = 0; dim < index.size(); ++dim) out << (dim ? ", " : " at [") << index[dim];
  if (!index.empty()) out << ']';
}

void print_entry(std::ostream& out, const GradcheckEntry& entry) {
  out << "\n  ";
  print_element(out, entry.input, entry.index);
  if (!entry.output.empty()) print_element(out, ", for " + entry.output, entry.output_index);
  out << std::setprecision(12) << "\n    rule      " << entry.rule << "\n    expected  "
      << entry.expected << std::setprecision(2) << "\n    bound     " << entry.bound;
}

}  // namespace

std::string GradcheckReport::to_string() const {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << "gradcheck: " << verdict << (verdict == Verdict::pass ? " to order " : " at order ")
      << order << (in_float32 ? ", in float32: " : ": ") << reason;
  if (verdict == Verdict::pass) {
    out << entries << (entries == 1 ? " entry agrees" : " entries agree") << " within "
        << std::setprecision(2) << relative_bound << " of the largest slope";
  }
  if (entry) print_entry(out, *entry);
  if (!likely_mistake.empty()) out << "\n  likely mistake: " << likely_mistake;
  if (verdict != Verdict::fail && below_bound > 0) {
    out << "\n  entries that agree but are smaller than their bound: " << below_bound;
  }
  if (verdict == Verdict::inconclusive && in_float32) {
    out << "\n  float64 would be sharper: compute in double, and pass captured float32 tensors as "
           "inputs";
  }
  for (const std::string& name : unchecked) {
    out << "\n  not checked: " << name << ", which requires no gradient";
  }
  return out.str();
}

std::ostream& operator<<(std::ostream& out, Verdict verdict) {
  if (verdict == Verdict::inconclusive) return out << "inconclusive";
  return out << (verdict == Verdict::pass ? "pass" : "fail");
}

std::ostream& operator<<(std::ostream& out, const GradcheckReport& report) {
  return out << report.to_string();
}

}  // namespace tapegrad
