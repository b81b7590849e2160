// Dates, times, time zones and durations as people write them.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"

namespace nivis::io {

class TimeZone {
 public:
  explicit TimeZone(Duration offset = {}) : offset_(offset) {}
  // "+01:00", "UTC", "UTC-7", "Europe/Zurich".
  static std::optional<TimeZone> parse(std::string_view text);

  // The hour that is repeated in autumn is taken as the first that comes after `previous`.
  [[nodiscard]] Time to_utc(std::chrono::local_seconds local, Time previous = Time::min()) const;
  bool operator==(const TimeZone&) const = default;

 private:
  Duration offset_;
  std::string region_;
};

// Of dates like 01/02/2024.
enum class DateOrder { day_first, month_first };

struct WrittenTime {
  int year = 0;
  int month = 0;  // these two may have to be swapped, while `order_open`
  int day = 0;
  bool order_open = false;
  std::optional<Duration> clock;
  std::optional<Duration> offset;

  // Nothing if there is no such day.
  [[nodiscard]] std::optional<std::chrono::local_seconds> local(DateOrder order) const;
};

std::optional<WrittenTime> parse_time(std::string_view text);

// "90 s", "10 min", "1 h", "2 days".
std::optional<Duration> parse_duration(std::string_view text);
std::string duration_text(Duration duration);

struct TimeOptions {
  std::optional<TimeZone> zone;
  std::optional<DateOrder> order;
  std::string table;                 // of the scenario, where these two can be given
  bool plain_dates_are_utc = false;  // else they need a zone like any other time

  bool operator==(const TimeOptions&) const = default;
};

// A file's times are read together, since one date can tell the order of day and month for all.
class TimeColumn {
 public:
  TimeColumn(std::string file, TimeOptions options)
      : file_(std::move(file)), options_(std::move(options)) {}

  // Throws InputError.
  const WrittenTime& add(std::string_view text, std::size_t line);
  [[nodiscard]] std::vector<Time> in_utc() const;

 private:
  struct Entry {
    WrittenTime time;
    std::size_t line;
  };
  [[nodiscard]] DateOrder date_order() const;

  std::string file_;
  TimeOptions options_;
  std::vector<Entry> entries_;
};

}  // namespace nivis::io
