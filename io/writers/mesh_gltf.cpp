#include <cctype>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/writers/base64.hpp"
#include "io/writers/mesh_formats.hpp"
#include "solver/cover/appearance.hpp"

namespace nivis::io {
namespace {

using nlohmann::json;

struct Document {
  json root{{"asset", {{"version", "2.0"}, {"generator", "nivis"}}}};
  std::string data;

  // Returns the number of a new accessor to float vertex data, or to 32-bit indices.
  template <class T>
  std::size_t add(const T* values, std::size_t count, const char* type) {
    constexpr bool indices = std::is_same_v<T, std::uint32_t>;
    root["bufferViews"].push_back({{"buffer", 0},
                                   {"byteOffset", data.size()},
                                   {"byteLength", count * sizeof(T)},
                                   {"target", indices ? 34963 : 34962}});
    data.append(reinterpret_cast<const char*>(values), count * sizeof(T));
    const std::size_t number = root["bufferViews"].size() - 1;
    root["accessors"].push_back({{"bufferView", number},
                                 {"componentType", indices ? 5125 : 5126},
                                 {"count", count},
                                 {"type", type}});
    return number;
  }
};

json add_vertices(Document& document, const cover::Surface& surface,
                  const MeshPlacement& placement) {
  const auto turn = [&](Vec3 v) {
    const auto [x, y, z] = turned(placement, v);
    return Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  scene::TriangleMesh mesh{surface.mesh.vertices_m, {}};
  for (Vec3& vertex : mesh.vertices_m) vertex = turn(vertex);
  const std::size_t count = mesh.vertices_m.size();
  json attributes{{"POSITION", document.add(mesh.vertices_m.data(), count, "VEC3")}};
  const auto [low, high] = scene::bounds_of(mesh);
  document.root["accessors"].back()["min"] = {low.x, low.y, low.z};
  document.root["accessors"].back()["max"] = {high.x, high.y, high.z};
  std::vector<Vec3> normals = cover::vertex_normals(surface.mesh);
  for (Vec3& normal : normals) normal = normalised(turn(normal));
  attributes["NORMAL"] = document.add(normals.data(), count, "VEC3");
  for (const auto& [name, values] : surface.attributes) {
    std::string key = "_" + name;  // as glTF asks of an application's own
    for (char& c : key) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    attributes[key] = document.add(values.data(), count, "SCALAR");
  }
  return attributes;
}

void add_mesh(Document& document, const cover::Surface& surface, const MeshPlacement& placement) {
  const json attributes = add_vertices(document, surface, placement);
  const auto& triangles = surface.mesh.triangles;
  json primitives;
  for (std::size_t k = 0; k < surface.groups.size(); ++k) {
    const auto& [material, first] = surface.groups[k];
    const std::size_t end =
        k + 1 < surface.groups.size() ? surface.groups[k + 1].first_triangle : triangles.size();
    const auto [colour, roughness] = cover::appearance_of(material);
    document.root["materials"].push_back({{"name", material},
                                          {"pbrMetallicRoughness",
                                           {{"baseColorFactor", {colour.x, colour.y, colour.z, 1}},
                                            {"metallicFactor", 0},
                                            {"roughnessFactor", roughness}}}});
    const std::size_t indices = document.add(triangles[first].data(), 3 * (end - first), "SCALAR");
    primitives.push_back({{"attributes", attributes}, {"indices", indices}, {"material", k}});
  }
  json& root = document.root;
  root["meshes"].push_back({{"primitives", primitives}});
  root["nodes"].push_back(
      {{"name", surface.groups.front().material}, {"mesh", 0}, {"translation", placement.offset}});
  root["scenes"].push_back({{"nodes", json::array({0})}});
  root["scene"] = 0;
  root["buffers"].push_back({{"byteLength", document.data.size()}});
}

void put_word(std::ostream& out, std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  out.write(reinterpret_cast<const char*>(&word), sizeof(word));
}

}  // namespace

void write_gltf(std::ostream& out, bool binary, const cover::Surface& surface,
                const MeshPlacement& placement) {
  Document document;
  if (!surface.empty()) add_mesh(document, surface, placement);
  const std::string& data = document.data;
  if (data.size() > std::numeric_limits<int>::max() / 2) {
    throw std::runtime_error("the mesh is over 1 GB, too large for glTF. Write it as .ply.");
  }
  if (!binary) {
    if (!data.empty()) {
      document.root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64(data);
    }
    out << document.root.dump();
    return;
  }
  std::string text = document.root.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  out << "glTF";
  put_word(out, 2);
  put_word(out, 20 + text.size() + (data.empty() ? 0 : 8 + data.size()));
  put_word(out, text.size());
  out << "JSON" << text;
  if (data.empty()) return;
  put_word(out, data.size());
  out.write("BIN", 4) << data;
}

}  // namespace nivis::io
