#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "app/commands/version.hpp"
#include "app/python/call.hpp"
#include "app/registry/usage_error.hpp"
#include "base/text.hpp"

namespace vulnlore::python {
namespace {

void set_python_error(const char* type, const char* message) {
  PyErr_SetString(nb::module_::import_("vulnlore._errors").attr(type).ptr(),
                  escape_control_characters(message).c_str());
}

void translate_exception(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const registry::UsageError& error) {
    set_python_error("UsageError", error.what());
  } catch (const std::exception& error) {
    set_python_error("Error", error.what());
  } catch (const Cancelled&) {
    set_python_error("Error", "cancelled");
  }
}

void define_module(nb::module_& core) {
  using namespace nb::literals;
  nb::register_exception_translator(translate_exception);
  core.attr("version") = commands::get_version();

  nb::class_<Export>(core, "Export")
      .def(nb::init<bool>(), "as_matrix"_a)
      .def("take_columns", &Export::take_columns)
      .def("take_matrix", &Export::take_matrix);
  nb::class_<CancellableJob>(core, "CancellableJob")
      .def("cancel", &CancellableJob::cancel)
      .def("is_cancelled", &CancellableJob::is_cancelled)
      .def("add_diagnostic", &CancellableJob::add_diagnostic)
      .def("take_diagnostics", &CancellableJob::take_diagnostics);
  nb::class_<Call, CancellableJob>(core, "Call")
      .def(nb::init())
      .def("run_command", &Call::run_command, "path"_a, "arguments"_a, "learners"_a,
           "executor"_a.none(), "export"_a.none());
  nb::class_<Worker, CancellableJob>(core, "Worker")
      .def(nb::init<const std::filesystem::path&, const nb::dict&>())
      .def("run_study_task", &Worker::run_study_task)
      .def("run_mining_task", &Worker::run_mining_task);
}

}  // namespace
}  // namespace vulnlore::python

NB_MODULE(_core, core) { vulnlore::python::define_module(core); }
