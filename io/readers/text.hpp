// Small things to do with users' words.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nivis::io {

std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);

void replace_all(std::string& text, std::string_view from, std::string_view to);

// Letters and digits only, in lower case: "Area (m²)" and "area_m2" fold to the same.
std::string folded(std::string_view name);

// The known word that this one is most likely a slip for, if any is close.
std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& known);

// "Did you mean ...?", or else the list to choose from.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

// The whole text as a finite number.
std::optional<double> parse_number(std::string_view text);

// With a decimal point or comma, for values that never reach a mark between thousands.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace nivis::io
