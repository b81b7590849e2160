#include "io/readers/mesh_reader.hpp"

#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/postprocess.h>
#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <numeric>
#include <span>
#include <sstream>
#include <tuple>

#include "core/error.hpp"
#include "io/readers/files.hpp"

namespace nivis::io {
namespace {

using scene::TriangleMesh;

constexpr float far_m = 10'000;
constexpr std::size_t most_triangles = 50'000'000;

void add_part(const aiMesh& part, const aiMatrix4x4& to_world, TriangleMesh& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices_m.size());
  for (unsigned v = 0; v < part.mNumVertices; ++v) {
    const aiVector3D point = to_world * part.mVertices[v];
    mesh.vertices_m.push_back({point.x, point.y, point.z});
  }
  const bool mirrored = to_world.Determinant() < 0;
  for (unsigned f = 0; f < part.mNumFaces; ++f) {
    if (part.mFaces[f].mNumIndices != 3) continue;  // points and lines
    const unsigned* corner = part.mFaces[f].mIndices;
    mesh.triangles.push_back(
        {first + corner[0], first + corner[mirrored ? 2 : 1], first + corner[mirrored ? 1 : 2]});
  }
}

// Every instance of every part, where the file's hierarchy puts it.
TriangleMesh flattened(const aiScene& source, const std::string& name) {
  std::vector<std::pair<const aiMesh*, aiMatrix4x4>> instances;
  std::size_t triangles = 0;
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> waiting{{source.mRootNode, aiMatrix4x4()}};
  while (!waiting.empty()) {
    const aiNode* node = waiting.back().first;
    const aiMatrix4x4 to_world = waiting.back().second * node->mTransformation;
    waiting.pop_back();
    for (unsigned m = 0; m < node->mNumMeshes; ++m) {
      const aiMesh* part = source.mMeshes[node->mMeshes[m]];
      instances.emplace_back(part, to_world);
      triangles += std::max(part->mNumFaces, part->mNumVertices / 3);
      if (triangles > most_triangles) {
        throw InputError(fmt::format("{}: over the limit of {} triangles. Decimate the mesh.", name,
                                     most_triangles));
      }
    }
    for (unsigned c = node->mNumChildren; c-- > 0;)
      waiting.emplace_back(node->mChildren[c], to_world);
  }
  TriangleMesh mesh;
  for (const auto& [part, to_world] : instances) add_part(*part, to_world, mesh);
  return mesh;
}

// Joins vertices with equal coordinates, and drops those that no triangle uses.
void weld(TriangleMesh& mesh) {
  struct Corner {
    Vec3 at;
    std::uint32_t number;
  };
  std::vector<Corner> corners(3 * mesh.triangles.size());
  for (std::uint32_t c = 0; c < corners.size(); ++c) {
    corners[c] = {mesh.vertices_m[mesh.triangles[c / 3][c % 3]], c};
  }
  std::ranges::sort(corners, {}, [](const Corner& c) { return std::tie(c.at.x, c.at.y, c.at.z); });
  std::vector<Vec3> vertices;
  for (const Corner& corner : corners) {
    if (vertices.empty() || vertices.back() != corner.at) vertices.push_back(corner.at);
    mesh.triangles[corner.number / 3][corner.number % 3] = vertices.size() - 1;
  }
  mesh.vertices_m = std::move(vertices);
}

// Built things stand on level floors and have upright walls, at any bearing. So about the true
// vertical more of the area is either level or upright than about the other axis.
double squareness_about(const TriangleMesh& mesh, float Vec3::* axis) {
  double square_m2 = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Vec3 area = scene::area_vector_m2(mesh, t);
    const float along = std::abs(area.*axis);
    if (along <= 0.02F * length(area) || along >= 0.9998F * length(area)) square_m2 += length(area);
  }
  return square_m2;
}

// How far the area is spread alike on both sides of the middle plane across `axis`, from 0 to 1.
// Things are often the same front and back, and seldom upside down.
double symmetry_across(const TriangleMesh& mesh, const scene::Bounds& box, float Vec3::* axis) {
  constexpr int bins = 15;
  std::array<double, bins> area_m2{};
  const float extent = box.high_m.*axis - box.low_m.*axis;
  if (extent <= 0) return 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const float area = length(scene::area_vector_m2(mesh, t));
    for (const std::uint32_t v : mesh.triangles[t]) {
      const float fraction = (mesh.vertices_m[v].*axis - box.low_m.*axis) / extent;
      area_m2[std::min(bins - 1, static_cast<int>(fraction * bins))] += area;
    }
  }
  double shared_m2 = 0;
  for (int b = 0; b < bins; ++b) shared_m2 += std::min(area_m2[b], area_m2[bins - 1 - b]);
  return shared_m2 / std::max(1e-30, std::accumulate(area_m2.begin(), area_m2.end(), 0.0));
}

// OBJ, STL and PLY do not say which way is up. Z, unless the shape speaks for Y.
UpAxis inferred_up(const TriangleMesh& mesh, const scene::Bounds& box) {
  const Vec3 size = box.high_m - box.low_m;
  Vec3 facing;
  double area_m2 = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    facing = facing + scene::area_vector_m2(mesh, t);
    area_m2 += length(scene::area_vector_m2(mesh, t));
  }
  // A sheet of ground faces up, unless it is a flat wall.
  if (length(facing) > 0.6 * area_m2 && size.y > 0) {
    return std::abs(facing.y) > std::abs(facing.z) ? UpAxis::y : UpAxis::z;
  }
  // Models are usually built standing on zero.
  const bool stands_on_y = std::abs(box.low_m.y) < 0.01F * size.y;
  const bool stands_on_z = std::abs(box.low_m.z) < 0.01F * size.z;
  if (stands_on_y != stands_on_z) return stands_on_y ? UpAxis::y : UpAxis::z;
  if (stands_on_z) return UpAxis::z;

  const double squarer_about_y =
      (squareness_about(mesh, &Vec3::y) - squareness_about(mesh, &Vec3::z)) / area_m2;
  const double less_even_along_y =
      symmetry_across(mesh, box, &Vec3::z) - symmetry_across(mesh, box, &Vec3::y);
  const bool centred_on_z_only = std::abs(box.low_m.z + box.high_m.z) < 0.05F * size.z &&
                                 std::abs(box.low_m.y + box.high_m.y) > 0.05F * size.y;
  return centred_on_z_only && squarer_about_y + less_even_along_y > 0.1 ? UpAxis::y : UpAxis::z;
}

// What glTF fixes by its standard, and FBX states in its header.
MeshOptions stated_by(const aiScene& source) {
  MeshOptions stated;
  if (source.mMetaData == nullptr) return stated;
  aiString format;
  source.mMetaData->Get("SourceAsset_Format", format);
  const std::string_view importer = format.C_Str();
  if (importer.find("glTF") != std::string_view::npos ||
      importer.find("Collada") != std::string_view::npos) {
    stated.up = UpAxis::y;
  }
  if (int axis = 1; source.mMetaData->Get("UpAxis", axis)) {
    stated.up = axis == 2 ? UpAxis::z : UpAxis::y;
  }
  if (float centimetres = 0; source.mMetaData->Get("UnitScaleFactor", centimetres)) {
    stated.metres_per_unit = centimetres / 100.0;
  }
  return stated;
}

// The mesh in the file's own axes and units, less `shift`.
struct Imported {
  TriangleMesh mesh;
  MeshOptions stated;
  std::array<double, 3> shift{};
};

// Assimp's own steps trust the faces, and crash on such as these.
bool has_broken_face(const aiMesh* part) {
  return std::ranges::any_of(std::span(part->mFaces, part->mNumFaces), [&](const aiFace& face) {
    return face.mNumIndices == 0 ||
           std::ranges::max(std::span(face.mIndices, face.mNumIndices)) >= part->mNumVertices;
  });
}

Imported imported_from(const aiScene* source, Assimp::Importer& importer, const std::string& name) {
  if (source != nullptr &&
      std::ranges::any_of(std::span(source->mMeshes, source->mNumMeshes), has_broken_face)) {
    throw InputError(name + ": a face names a vertex that is not there. Export the mesh again.");
  }
  if (source != nullptr) source = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (source == nullptr || source->mRootNode == nullptr) {
    throw InputError(fmt::format(
        "{}: this cannot be read as a mesh ({}). Export it as OBJ, STL, PLY, glTF or FBX.", name,
        importer.GetErrorString()));
  }
  Imported imported{flattened(*source, name), stated_by(*source)};
  const auto finite = [](Vec3 v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z) < 1e12F; };
  if (imported.mesh.triangles.empty() || !std::ranges::all_of(imported.mesh.vertices_m, finite)) {
    throw InputError(fmt::format("{}: the mesh has {}. Export its surfaces again.", name,
                                 imported.mesh.triangles.empty()
                                     ? "no faces"
                                     : "a vertex that is not a number, or is beyond 1e12"));
  }
  return imported;
}

// The text of an OBJ or STL file, with each vertex moved by -shift.
std::string shifted_text(const std::filesystem::path& file, const std::array<double, 3>& shift) {
  std::istringstream lines(read_text(file, "mesh"));
  std::string text;
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    std::istringstream words(line);
    std::string tag;
    std::array<double, 3> at{};
    if (words >> tag >> at[0] >> at[1] >> at[2] && (tag == "v" || tag == "vertex")) {
      line = fmt::format("{} {:.6f} {:.6f} {:.6f}", tag, at[0] - shift[0], at[1] - shift[1],
                         at[2] - shift[2]);
    }
  }
  return text;
}

// Assimp reads into float, which steps by half a metre at map coordinates. Text holds more digits
// than that, so a mesh that lies far out is read again from nearer its own centre.
Imported import_mesh(const std::filesystem::path& file) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_TEXTURES, false);
  Imported imported = imported_from(importer.ReadFile(file.string(), 0), importer, file.string());
  const auto [low, high] = scene::bounds_of(imported.mesh);
  const Vec3 centre = 0.5F * (low + high);
  const bool is_stl =
      ending_of(file) == ".stl" && opening_of(file).find("vertex") != std::string::npos;
  if (length(centre) < std::max(far_m, 10 * length(high - low)) ||
      !(is_stl || ending_of(file) == ".obj"))
    return imported;

  const std::array<double, 3> shift{std::round(centre.x), std::round(centre.y),
                                    std::round(centre.z)};
  const std::string text = shifted_text(file, shift);
  imported = imported_from(
      importer.ReadFileFromMemory(text.data(), text.size(), 0, is_stl ? "stl" : "obj"), importer,
      file.string());
  imported.shift = shift;
  return imported;
}

}  // namespace

EdgeCounts count_edges(TriangleMesh mesh, double tolerance_m) {
  const auto snapped = [&](float x) {
    return static_cast<float>(std::round(x / tolerance_m) * tolerance_m);
  };
  for (Vec3& v : mesh.vertices_m) v = {snapped(v.x), snapped(v.y), snapped(v.z)};
  weld(mesh);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (const auto& corners : mesh.triangles) {
    for (int c = 0; c < 3; ++c) {
      if (corners[c] != corners[(c + 1) % 3])
        edges.emplace_back(std::minmax(corners[c], corners[(c + 1) % 3]));
    }
  }
  std::ranges::sort(edges);
  EdgeCounts counts;
  for (auto edge = edges.begin(); edge != edges.end();) {
    const auto next =
        std::find_if(edge, edges.end(), [&](const auto& other) { return other != *edge; });
    counts.open += next - edge == 1 ? 1 : 0;
    counts.branching += next - edge > 2 ? 1 : 0;
    edge = next;
  }
  return counts;
}

MeshFile read_mesh(const std::filesystem::path& file, const MeshOptions& options) {
  require_file(file, "mesh", 4 * gigabyte);
  auto [mesh, stated, shift] = import_mesh(file);
  weld(mesh);
  const Vec3 offset{static_cast<float>(shift[0]), static_cast<float>(shift[1]),
                    static_cast<float>(shift[2])};
  const scene::Bounds near = scene::bounds_of(mesh);

  MeshFile read;
  read.file_bounds = {near.low_m + offset, near.high_m + offset};
  read.up_inferred = !options.up && !stated.up;
  read.up = read.up_inferred ? inferred_up(mesh, near)
                             : options.up.value_or(stated.up.value_or(UpAxis::z));
  const double scale = options.metres_per_unit.value_or(stated.metres_per_unit.value_or(1));
  read.metres_per_unit = scale;
  const Vec3 centre = to_z_up(0.5F * (near.low_m + near.high_m) + offset, read.up);
  if (std::hypot(centre.x, centre.y) * scale > far_m)
    read.origin_m = {std::round(centre.x * scale), std::round(centre.y * scale)};

  const Vec3 by = to_z_up(offset, read.up);
  for (Vec3& vertex : mesh.vertices_m) {
    const Vec3 v = to_z_up(vertex, read.up);
    vertex = {static_cast<float>((double{v.x} + by.x) * scale - read.origin_m[0]),
              static_cast<float>((double{v.y} + by.y) * scale - read.origin_m[1]),
              static_cast<float>((double{v.z} + by.z) * scale)};
  }
  read.mesh = std::move(mesh);
  return read;
}

}  // namespace nivis::io
