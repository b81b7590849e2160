#include "io/readers/units.hpp"

#include <udunits2.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;

// To UDUNITS, C is a coulomb and kt a kilotonne.
std::string standard_spelling(std::string_view unit) {
  static const std::map<std::string, std::string, std::less<>> spellings{
      {"c", "degC"},         {"°c", "degC"},
      {"degc", "degC"},      {"deg c", "degC"},
      {"ºc", "degC"},        {"oc", "degC"},
      {"degrees c", "degC"}, {"ºf", "degF"},
      {"degrees f", "degF"}, {"f", "degF"},
      {"°f", "degF"},        {"degf", "degF"},
      {"deg f", "degF"},     {"k", "K"},
      {"deg", "degree"},     {"°", "degree"},
      {"degrees", "degree"}, {"10s deg", "10 degree"},
      {"kmh", "km/h"},       {"km/h", "km/h"},
      {"kph", "km/h"},       {"mph", "mile/h"},
      {"mp/h", "mile/h"},    {"kt", "knot"},
      {"kn", "knot"},        {"kts", "knot"},
      {"m/s", "m/s"},        {"ms-1", "m/s"},
      {"wm-2", "W/m2"},      {"w/m²", "W/m2"},
      {"mbar", "hPa"},       {"%rh", "%"},
      {"mm", "mm"},          {"mm/h", "mm/h"},
      {"w/m2", "W/m2"},      {"pa", "Pa"},
      {"hpa", "hPa"},        {"kpa", "kPa"},
      {"mb", "hPa"},         {"inhg", "inch_Hg"},
      {"okta", "0.125"},     {"oktas", "0.125"},
      {"tenths", "0.1"},     {"fraction", "1"},
      {"0 - 1", "1"},        {"(0 - 1)", "1"},
      {"pct", "%"},          {"m of water equivalent", "m"}};
  const auto found = spellings.find(lower_case(trimmed(unit)));
  return found == spellings.end() ? std::string(trimmed(unit)) : found->second;
}

Unit parsed(const std::string& text) {
  static ut_system* const system = [] {
    ut_set_error_message_handler(ut_ignore);
    return ut_read_xml(nullptr);
  }();
  if (system == nullptr) throw std::runtime_error("The UDUNITS database is not installed.");
  return {ut_parse(system, text.c_str(), UT_UTF8), ut_free};
}

std::optional<Conversion> direct(const Unit& from, const std::string& to) {
  const Unit target = parsed(to);
  if (!target || ut_are_convertible(from.get(), target.get()) == 0) return {};
  cv_converter* converter = ut_get_converter(from.get(), target.get());
  const double offset = cv_convert_double(converter, 0);
  const double scale = cv_convert_double(converter, 1) - offset;
  cv_free(converter);
  return Conversion{scale, offset};
}

}  // namespace

std::optional<Conversion> conversion_between(std::string_view from, std::string_view to) {
  constexpr std::size_t longest_unit = 60;
  const std::string spelling = standard_spelling(from);
  if (spelling == to) return Conversion();
  if (spelling.empty() || spelling.size() > longest_unit) return {};
  const Unit unit = parsed(spelling);
  if (!unit) return {};
  // To UDUNITS an angle is a plain number, and so a percentage would pass for one.
  if ((spelling == "%" && to == "degree") || (spelling == "degree" && (to == "%" || to == "1")))
    return {};
  if (const auto plain = direct(unit, std::string(to))) return plain;
  if (to == "mm/h") {
    if (const auto mass_flux = direct(unit, "kg/m2/h")) return mass_flux;
  }
  static const std::multimap<std::string_view, std::string> amounts{
      {"mm/h", "mm/h.s"}, {"mm/h", "kg/m2/h.s"}, {"W/m2", "J/m2"}};
  for (auto [entry, end] = amounts.equal_range(to); entry != end; ++entry) {
    if (const auto amount = direct(unit, entry->second)) return Conversion{amount->scale, 0, true};
  }
  return {};
}

}  // namespace nivis::io
