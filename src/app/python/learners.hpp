#pragma once

#include "app/python/objects.hpp"
#include "app/study/external_learner.hpp"

namespace vulnlore::python {

/// Wraps `learners`, which maps names to the adapters of python/vulnlore/_learners.py.
/// The result may be used from any thread.
study::ExternalLearners make_external_learners(const nb::dict& learners);

}  // namespace vulnlore::python
