#include "io/readers/offline.hpp"

#include <cpl_http.h>
#include <cpl_vsi_virtual.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace nivis::io {
namespace {

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/,
                            GDALProgressFunc /*progress*/, void* /*progress_data*/,
                            CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/, void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("nivis does not use the network");
  return result;
}

// /vsicurl/, /vsis3/ and their like become file systems that hold nothing.
void empty_remote_file_systems() {
  static const CPLStringList prefixes(VSIGetFileSystemsPrefixes());  // GDAL keeps the pointers
  VSIFilesystemPluginCallbacksStruct* nothing = VSIAllocFilesystemPluginCallbacksStruct();
  nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
  nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
  std::set<VSIFilesystemHandler*> replaced;
  for (int p = 0; p < prefixes.size(); ++p) {
    if (VSIIsLocal(prefixes[p]) && !std::string_view(prefixes[p]).ends_with("_streaming/"))
      continue;
    replaced.insert(VSIFileManager::GetHandler(prefixes[p]));
    VSIInstallPluginHandler(prefixes[p], nothing);
  }
  VSIInstallPluginHandler("/vsicurl?", nothing);  // which the list leaves out
  for (VSIFilesystemHandler* handler : replaced) delete handler;
  VSIFreeFilesystemPluginCallbacksStruct(nothing);
}

// The NetCDF library fetches URLs by itself.
void keep_netcdf_to_files() {
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("netCDF");
  if (driver == nullptr) return;
  static const auto open = driver->pfnOpen;
  driver->pfnOpen = [](GDALOpenInfo* request) {
    std::error_code ignored;
    const std::filesystem::path file = request->pszFilename;
    const bool is_local = file.is_absolute() && std::filesystem::is_regular_file(file, ignored);
    return is_local ? open(request) : nullptr;
  };
}

}  // namespace

void take_gdal_offline(const std::vector<const char*>& drivers) {
  GDALDriverManager* manager = GetGDALDriverManager();
  for (int d = manager->GetDriverCount(); d-- > 0;) {
    GDALDriver* driver = manager->GetDriver(d);
    const std::string_view name = driver->GetDescription();
    if (std::ranges::find(drivers, name) != drivers.end()) continue;
    manager->DeregisterDriver(driver);
    GDALDestroyDriver(driver);
  }
  empty_remote_file_systems();
  keep_netcdf_to_files();
  CPLHTTPSetFetchCallback(refuse_fetch, nullptr);
  OSRSetPROJEnableNetwork(FALSE);
}

}  // namespace nivis::io
