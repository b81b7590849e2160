// What nivis hands to its Catalyst plug-in: a block of shared memory that starts with this table
// of contents. Nothing here belongs to ParaView, or to one version of Catalyst.
#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace nivis::io::catalyst {

// The plug-in starts with the memory and a socket open under these numbers. It answers the
// contents that it finds, and each later byte on the socket, with a byte once it is done with
// them. It ends when the socket closes, and tells of a failure by ending early.
inline constexpr int memory_descriptor = 3;
inline constexpr int socket_descriptor = 4;

// These two hold no pointers, which would mean nothing to another process.
struct Name {
  std::array<char, 40> letters{};

  Name() = default;
  Name(std::string_view text) { text.copy(letters.data(), letters.size() - 1); }
  [[nodiscard]] const char* c_str() const { return letters.data(); }
  bool operator==(const Name&) const = default;
};

template <class Item, std::size_t capacity>
class List {
 public:
  Item& add(const Item& item) { return items_.at(count_++) = item; }
  [[nodiscard]] const Item* begin() const { return items_.data(); }
  [[nodiscard]] const Item* end() const { return items_.data() + count_; }

 private:
  std::array<Item, capacity> items_{};
  std::size_t count_ = 0;
};

// Where `count` values lie, counted from the start of the memory.
template <class Value>
struct Stretch {
  std::size_t offset = 0;
  std::size_t count = 0;

  [[nodiscard]] std::span<Value> in(std::byte* memory) const {
    return {reinterpret_cast<Value*>(memory + offset), count};
  }
};

struct Array {
  Name name;
  Stretch<float> values;
  int components = 1;  // which lie side by side
};

enum class Shape {
  box,       // regular voxels, x fastest, with values on the cells
  sheet,     // a grid of points, x fastest, with values on the points
  cloud,     // loose points, with values on them
  triangles  // with values on the cells
};

// Positions are in map coordinates.
struct Channel {
  Name name;
  Shape shape = Shape::cloud;
  std::array<int, 3> size{};  // of a box in cells, of a sheet in points
  std::array<double, 3> origin_m{};
  std::array<double, 3> spacing_m{};
  Stretch<double> points_m{};       // x, y and z of each
  Stretch<std::int32_t> corners{};  // three points a triangle
  List<Array, 32> arrays{};
};

struct Contents {
  std::int64_t number = 0;  // of the hand-over, from 1
  double hours = 0;         // since the start of the run
  Name time_utc;
  List<Channel, 8> channels;
};

}  // namespace nivis::io::catalyst
