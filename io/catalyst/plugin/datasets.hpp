// nivis's channels as VTK datasets. Their points and arrays stay in the shared memory.
#pragma once
#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <map>
#include <string>

#include "io/catalyst/contents.hpp"

namespace nivis::io::catalyst {

using Datasets = std::map<std::string, vtkSmartPointer<vtkDataObject>>;

// New objects each time, so that no filter takes them for the last state's.
Datasets wrap_channels(const Contents& contents, std::byte* memory);

}  // namespace nivis::io::catalyst
