#include "io/catalyst/plugin/pipeline.hpp"

#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPProcessor.h>
#include <vtkCPPythonScriptV2Helper.h>
#include <vtkImageData.h>
#include <vtkPythonInterpreter.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyIterator.h>
#include <vtkStructuredGrid.h>

#include <csignal>
#include <fstream>
#include <stdexcept>

#include "io/catalyst/plugin/datasets.hpp"

namespace nivis::io::catalyst {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("the script stopped with the error above");
}

// Such a script may make its sources only when the first state comes.
bool has_own_step(const std::filesystem::path& script) {
  std::ifstream file(script);
  return std::string(std::istreambuf_iterator<char>(file), {}).find("catalyst_execute") !=
         std::string::npos;
}

// ParaView gives a source with any other name no data, or an old file's, and carries on.
void check_sources(const std::filesystem::path& script, vtkSMProxy* options,
                   vtkCPDataDescription& description) {
  std::string stray;
  bool fed = false;
  const vtkNew<vtkSMProxyIterator> source;
  source->SetSessionProxyManager(options->GetSessionProxyManager());
  source->SetModeToOneGroup();
  for (source->Begin("sources"); source->IsAtEnd() == 0; source->Next()) {
    const std::string_view kind = source->GetProxy()->GetXMLName();
    if (description.GetInputDescriptionByName(source->GetKey()) != nullptr) {
      fed = true;
    } else if (kind.ends_with("Producer") || kind.ends_with("Reader")) {
      stray = source->GetKey();
    }
  }
  if (fed || (stray.empty() && has_own_step(script))) return;
  std::string message = "no source of the script is fed by the run. ";
  message += stray.empty() ? "Save it from ParaView 5.9 or later, or give it a TrivialProducer "
                             "with the registrationName of a channel:"
                           : "Change registrationName='" + stray + "' to one of:";
  for (unsigned n = 0; n < description.GetNumberOfInputDescriptions(); ++n) {
    message += std::string(" ") + description.GetInputDescriptionName(n);
  }
  throw std::runtime_error(message);
}

void enable_live(vtkSMProxy* options, const std::string& address) {
  vtkSMPropertyHelper(options, "EnableCatalystLive").Set(1);
  vtkSMPropertyHelper(options, "CatalystLiveURL").Set(address.c_str());
  options->UpdateVTKObjects();
}

}  // namespace

// The script's helper is driven directly. vtkCPProcessor would load the script only with the first
// state, and would take a failure of RequestDataDescription for a wish to skip.
struct Pipeline::Parts {
  std::byte* memory = nullptr;
  vtkNew<vtkCPProcessor> paraview;
  vtkNew<vtkCPPythonScriptV2Helper> script;
  vtkNew<vtkCPDataDescription> description;

  void describe() const {
    const auto& contents = *reinterpret_cast<const Contents*>(memory);
    description->ResetAll();
    description->SetTimeData(contents.hours, contents.number);
    for (const auto& [name, dataset] : wrap_channels(contents, memory)) {
      description->AddInput(name.c_str());
      vtkCPInputDataDescription* input = description->GetInputDescriptionByName(name.c_str());
      input->SetGrid(dataset);
      if (auto* box = vtkImageData::SafeDownCast(dataset)) input->SetWholeExtent(box->GetExtent());
      if (auto* sheet = vtkStructuredGrid::SafeDownCast(dataset))
        input->SetWholeExtent(sheet->GetExtent());
    }
  }
};

Pipeline::Pipeline(std::byte* memory, const std::filesystem::path& script,
                   const std::filesystem::path& library, const std::string& live)
    : parts_(std::make_unique<Parts>()) {
  parts_->memory = memory;
  parts_->paraview->Initialize();
  std::signal(SIGPIPE, SIG_IGN);  // a viewer may leave in the middle of a message
  vtkPythonInterpreter::Initialize();
  vtkPythonInterpreter::PrependPythonPath(library.c_str());
  vtkPythonInterpreter::PrependPythonPath(script.parent_path().c_str());
  require(vtkPythonInterpreter::RunSimpleString("import paraview.catalyst.detail as detail\n"
                                                "detail.InitializePythonEnvironment()") == 0);
  parts_->describe();
  vtkCPPythonScriptV2Helper& helper = *parts_->script;
  require(helper.PrepareFromScript(script) && helper.Import(parts_->description) &&
          helper.CatalystInitialize(parts_->description));
  check_sources(script, helper.GetOptions(), *parts_->description);
  if (!live.empty()) enable_live(helper.GetOptions(), live);
}

Pipeline::~Pipeline() = default;

void Pipeline::execute() {
  parts_->describe();
  require(parts_->script->RequestDataDescription(parts_->description));
  if (!parts_->description->GetIfAnyGridNecessary()) return;
  require(parts_->script->CatalystExecute(parts_->description));
}

void Pipeline::finish() { require(parts_->script->CatalystFinalize()); }

}  // namespace nivis::io::catalyst
