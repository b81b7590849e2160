#include "io/catalyst/plugin/datasets.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>
#include <vtkTypeInt32Array.h>

#include <numeric>

namespace nivis::io::catalyst {
namespace {

template <class VtkArray, class Value>
vtkNew<VtkArray> borrow(std::span<Value> values, int components) {
  constexpr int never_free = 1;
  vtkNew<VtkArray> array;
  array->SetNumberOfComponents(components);
  array->SetArray(values.data(), std::ssize(values), never_free);
  return array;
}

vtkNew<vtkPoints> points_of(const Channel& channel, std::byte* memory) {
  vtkNew<vtkPoints> points;
  points->SetData(borrow<vtkDoubleArray>(channel.points_m.in(memory), 3));
  return points;
}

vtkSmartPointer<vtkDataSet> geometry_of(const Channel& channel, std::byte* memory) {
  const auto [nx, ny, nz] = channel.size;
  if (channel.shape == Shape::box) {
    const vtkNew<vtkImageData> box;
    box->SetDimensions(nx + 1, ny + 1, nz + 1);
    box->SetOrigin(channel.origin_m.data());
    box->SetSpacing(channel.spacing_m.data());
    return box;
  }
  if (channel.shape == Shape::sheet) {
    const vtkNew<vtkStructuredGrid> sheet;
    sheet->SetDimensions(nx, ny, nz);
    sheet->SetPoints(points_of(channel, memory));
    return sheet;
  }
  const vtkNew<vtkPolyData> mesh;
  const vtkNew<vtkCellArray> cells;
  mesh->SetPoints(points_of(channel, memory));
  if (channel.shape == Shape::triangles) {
    cells->SetData(3, borrow<vtkTypeInt32Array>(channel.corners.in(memory), 1));
    mesh->SetPolys(cells);
  } else {
    const vtkNew<vtkTypeInt32Array> vertices;
    vertices->SetNumberOfValues(mesh->GetNumberOfPoints());
    std::iota(vertices->Begin(), vertices->End(), 0);
    cells->SetData(1, vertices);
    mesh->SetVerts(cells);
  }
  return mesh;
}

vtkSmartPointer<vtkDataSet> dataset_of(const Channel& channel, std::byte* memory) {
  vtkSmartPointer<vtkDataSet> dataset = geometry_of(channel, memory);
  const bool on_cells = channel.shape == Shape::box || channel.shape == Shape::triangles;
  for (const Array& array : channel.arrays) {
    const auto values = borrow<vtkFloatArray>(array.values.in(memory), array.components);
    values->SetName(array.name.c_str());
    dataset->GetAttributes(on_cells ? vtkDataObject::CELL : vtkDataObject::POINT)->AddArray(values);
  }
  return dataset;
}

// What ParaView makes of fields.xmf2, under the name that it gives to that file's reader. A
// pipeline built on an earlier run's results then needs no change.
void add_results_file(Datasets& datasets) {
  const vtkNew<vtkMultiBlockDataSet> blocks;
  for (const char* name : {"surface", "volume"}) {
    const unsigned block = blocks->GetNumberOfBlocks();
    blocks->SetBlock(block, datasets.at(name));
    blocks->GetMetaData(block)->Set(vtkCompositeDataSet::NAME(), name);
  }
  datasets["fields.xmf2"] = blocks;
}

}  // namespace

Datasets wrap_channels(const Contents& contents, std::byte* memory) {
  Datasets datasets;
  for (const Channel& channel : contents.channels) {
    datasets[channel.name.c_str()] = dataset_of(channel, memory);
  }
  add_results_file(datasets);
  const vtkNew<vtkStringArray> time_utc;
  time_utc->SetName("time_utc");
  time_utc->InsertNextValue(contents.time_utc.c_str());
  for (const auto& [name, dataset] : datasets) {
    dataset->GetFieldData()->AddArray(time_utc);
    dataset->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), contents.hours);
  }
  return datasets;
}

}  // namespace nivis::io::catalyst
