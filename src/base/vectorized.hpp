#pragma once

/// Compiles a function for each x86-64 microarchitecture level and dispatches at load time.
/// Disabled under ThreadSanitizer, whose runtime is initialized after the dispatch.
#ifdef __SANITIZE_THREAD__
#define VULNLORE_VECTORISED
#else
#define VULNLORE_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#endif
