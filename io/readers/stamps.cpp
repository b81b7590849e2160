#include "io/readers/stamps.hpp"

#include <date/tz.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/error.hpp"
#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

// "+1", "-07", "+0530", "+05:30", "+5.5".
std::optional<Duration> parse_offset(std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t colon = text.find(':');
  std::optional<double> minutes = 0;
  if (colon != std::string_view::npos ||
      (text.size() == 4 && std::ranges::all_of(text, is_digit))) {
    minutes = parse_number(text.substr(colon == std::string_view::npos ? 2 : colon + 1));
    text = text.substr(0, std::min<std::size_t>(colon, 2));
  }
  const auto hours = parse_number(text);
  if (!hours || !minutes || *hours < 0 || *hours > 14 || *minutes < 0 || *minutes > 59) return {};
  return Duration(sign * std::lround(*hours * 3600 + *minutes * 60));
}

// Takes "Z", "UTC" or an offset off the end.
std::optional<Duration> take_offset(std::string& text) {
  std::optional<Duration> offset;
  const std::size_t sign = text.find_last_of("+-");
  if (sign != std::string::npos && (text[sign] == '+' || text.find(':') < sign)) {
    offset = parse_offset(text.substr(sign));
    if (offset) text = trimmed(text.substr(0, sign));
  }
  for (const std::string_view word : {"z", "utc", "gmt"}) {
    if (!text.ends_with(word)) continue;
    text.resize(text.size() - word.size());
    return offset.value_or(0s);
  }
  return offset;
}

struct Number {
  int value = 0;
  std::size_t digits = 0;
};

struct Tokens {
  std::vector<Number> numbers;
  int month = 0;  // if it is given by name
  std::optional<int> half_day;
};

bool add_word(std::string_view word, Tokens& tokens) {
  static constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  static constexpr std::array<std::string_view, 7> weekdays{
      "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
  const auto abbreviates = [&](std::string_view name) {
    return word.size() >= 3 && name.starts_with(word);
  };
  if (const auto month = std::ranges::find_if(months, abbreviates); month != months.end()) {
    tokens.month = static_cast<int>(month - months.begin()) + 1;
    return true;
  }
  if (word == "am" || word == "pm") tokens.half_day = word == "pm" ? 1 : 0;
  static constexpr std::array<std::string_view, 8> fillers{"am", "pm", "t",  "h",
                                                           "st", "nd", "rd", "th"};
  return std::ranges::find(fillers, word) != fillers.end() ||
         std::ranges::any_of(weekdays, abbreviates);
}

// Runs such as 2024010106 and 0630 are cut into their fields.
void add_digits(std::string_view run, Tokens& tokens) {
  const std::size_t count = tokens.numbers.size() + (tokens.month > 0 ? 1 : 0);
  const bool packed = run.size() % 2 == 0 && (count == 0 ? run.size() >= 8 : count == 3);
  for (std::size_t width = count == 0 ? 4 : 2; !run.empty(); width = 2) {
    const std::string_view field = packed ? run.substr(0, width) : run;
    tokens.numbers.push_back({static_cast<int>(*parse_number(field.substr(0, 6))), field.size()});
    run.remove_prefix(field.size());
  }
}

std::optional<Tokens> tokens_of(std::string_view text) {
  Tokens tokens;
  tokens.numbers.reserve(8);
  for (auto at = text.begin(); at != text.end();) {
    const auto kind = is_digit(*at) ? is_digit : is_letter;
    const std::string_view run(at, std::find_if_not(at, text.end(), kind));
    at += std::max<std::size_t>(1, run.size());
    if (run.empty()) continue;
    if (kind == is_digit) {
      add_digits(run, tokens);
    } else if (!add_word(run, tokens)) {
      return {};
    }
  }
  return tokens;
}

std::optional<Duration> clock_of(std::span<const Number> numbers, std::optional<int> half_day) {
  std::array<int, 3> field{};
  for (std::size_t f = 0; f < std::min(numbers.size(), field.size()); ++f)
    field[f] = numbers[f].value;
  if (half_day) field[0] = field[0] % 12 + 12 * *half_day;
  Duration clock = field[0] * 1h + field[1] * 1min + field[2] * 1s;
  if (numbers.size() == 4 &&
      numbers[3].value >= 5 * std::pow(10, std::min<std::size_t>(numbers[3].digits, 6) - 1)) {
    clock += 1s;
  }
  if (numbers.size() > 4 || field[1] > 59 || field[2] > 60 || clock > 24h) return {};
  return clock;
}

}  // namespace

std::optional<TimeZone> TimeZone::parse(std::string_view text) {
  std::string lower = lower_case(trimmed(text));
  if (lower == "z" || lower == "utc" || lower == "gmt") return TimeZone();
  if (lower.starts_with("utc") || lower.starts_with("gmt")) lower = trimmed(lower.substr(3));
  if (const auto offset = parse_offset(lower)) return TimeZone(*offset);
  // Names like CET and EST are refused: people mean them both with and without summer time.
  for (const date::time_zone& zone : date::get_tzdb().zones) {
    if (lower.find('/') == std::string::npos || lower_case(zone.name()) != lower) continue;
    TimeZone region;
    region.region_ = zone.name();
    return region;
  }
  return {};
}

Time TimeZone::to_utc(std::chrono::local_seconds local, Time previous) const {
  if (region_.empty()) return Time(local.time_since_epoch() - offset_);
  const date::time_zone* zone = date::locate_zone(region_);
  const date::local_seconds there(local.time_since_epoch());
  const Time earlier = zone->to_sys(there, date::choose::earliest);
  return earlier > previous ? earlier : zone->to_sys(there, date::choose::latest);
}

std::optional<std::chrono::local_seconds> WrittenTime::local(DateOrder order) const {
  const bool swapped = order_open && order == DateOrder::month_first;
  if (year < 1700 || year > 2500 || month > 31 || day > 31) return {};
  const auto date = std::chrono::year(year) / (swapped ? day : month) / (swapped ? month : day);
  if (!date.ok()) return {};
  return std::chrono::local_days(date) + clock.value_or(0s);
}

std::optional<WrittenTime> parse_time(std::string_view text) {
  WrittenTime time;
  std::string lower = lower_case(trimmed(text));
  time.offset = take_offset(lower);
  const auto tokens = tokens_of(lower);
  const std::size_t date_fields = tokens && tokens->month > 0 ? 2 : 3;
  if (!tokens || tokens->numbers.size() < date_fields) return {};

  const std::vector<Number>& n = tokens->numbers;
  const bool year_first = n[0].digits == 4;
  const Number year = n[year_first ? 0 : date_fields - 1];
  const char mark = lower[lower.find_first_not_of("0123456789") % lower.size()];
  // A clock before the date, and an hour such as 6.5, would be taken for other fields.
  const bool decimal_hour = n.size() == date_fields + 2 && n.back().digits == 1 &&
                            lower[lower.size() - 2] != ':' && lower[lower.size() - 2] != ' ';
  if ((mark == ':' && !year_first) || decimal_hour) return {};
  // 01-02-03 could start with its year.
  if (year.digits != 4 && (year.digits != 2 || (mark == '-' && tokens->month == 0))) return {};
  time.year = year.value + (year.digits == 4 ? 0 : (year.value < 69 ? 2000 : 1900));
  time.month = tokens->month > 0 ? tokens->month : n[1].value;
  time.day = n[year_first ? date_fields - 1 : 0].value;
  time.order_open = !year_first && tokens->month == 0 && mark != '.';
  if (n.size() > date_fields) {
    time.clock = clock_of(std::span(n).subspan(date_fields), tokens->half_day);
    if (!time.clock) return {};
  }
  if (!time.local(DateOrder::day_first) && !time.local(DateOrder::month_first)) return {};
  return time;
}

std::optional<Duration> parse_duration(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const auto unit_at = std::ranges::find_if(lower, is_letter);
  const auto amount = parse_number({lower.begin(), unit_at});
  const std::string_view unit(unit_at, lower.end());
  static constexpr std::array<std::pair<std::string_view, double>, 8> units{{{"seconds", 1},
                                                                             {"secs", 1},
                                                                             {"minutes", 60},
                                                                             {"mins", 60},
                                                                             {"hours", 3600},
                                                                             {"hrs", 3600},
                                                                             {"days", 86'400},
                                                                             {"weeks", 604'800}}};
  for (const auto& [name, length_s] : units) {
    if (!amount || unit.empty() || !name.starts_with(unit)) continue;
    const double seconds = *amount * length_s;
    if (seconds < 0 || seconds > 1e10 || std::abs(seconds - std::round(seconds)) > 1e-6) return {};
    return Duration(std::llround(seconds));
  }
  return {};
}

std::string duration_text(Duration duration) {
  if (duration % 24h == 0s) return fmt::format("{} d", duration / 24h);
  if (duration % 1h == 0s) return fmt::format("{} h", duration / 1h);
  if (duration % 1min == 0s) return fmt::format("{} min", duration / 1min);
  return fmt::format("{} s", duration.count());
}

const WrittenTime& TimeColumn::add(std::string_view text, std::size_t line) {
  const auto time = parse_time(text);
  if (!time) {
    throw InputError(
        fmt::format("{}:{}: \"{:.40}\" is not a date. Write it as 2024-01-31 or "
                    "2024-01-31T06:00Z, or begin a remark's line with #.",
                    file_, line, text));
  }
  entries_.push_back({*time, line});
  return entries_.back().time;
}

DateOrder TimeColumn::date_order() const {
  if (options_.order) return *options_.order;
  const Entry* ambiguous = nullptr;
  for (const Entry& entry : entries_) {
    if (!entry.time.order_open || entry.time.day == entry.time.month) continue;
    if (entry.time.day > 12) return DateOrder::day_first;
    if (entry.time.month > 12) return DateOrder::month_first;
    if (ambiguous == nullptr) ambiguous = &entry;
  }
  if (ambiguous == nullptr) return DateOrder::day_first;
  throw InputError(
      fmt::format("{}:{}: the date {:02}/{:02}/{} is ambiguous: day or month could come first. Add "
                  "date_order = "
                  "\"day first\" or \"month first\" under {}.",
                  file_, ambiguous->line, ambiguous->time.day, ambiguous->time.month,
                  ambiguous->time.year, options_.table));
}

std::vector<Time> TimeColumn::in_utc() const {
  const DateOrder order = date_order();
  std::vector<Time> times;
  times.reserve(entries_.size());
  for (const auto& [time, line] : entries_) {
    const auto local = time.local(order);
    if (!local) {
      throw InputError(
          fmt::format("{}:{}: this date has day and month in another order than the "
                      "rest. Write them all alike.",
                      file_, line));
    }
    if (time.offset || (!time.clock && options_.plain_dates_are_utc)) {
      times.push_back(TimeZone(time.offset.value_or(0s)).to_utc(*local));
    } else if (options_.zone) {
      times.push_back(options_.zone->to_utc(*local, times.empty() ? Time::min() : times.back()));
    } else {
      throw InputError(fmt::format(
          "{}:{}: the file does not say its time zone. Add time_zone = \"+01:00\" (or \"UTC\", or "
          "\"Europe/Zurich\" if the clock has summer time) under {}.",
          file_, line, options_.table));
    }
  }
  return times;
}

}  // namespace nivis::io
