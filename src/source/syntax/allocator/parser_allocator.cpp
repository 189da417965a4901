// Parsing allocates and frees millions of small nodes; mimalloc does this much faster than libc.

#include <mimalloc.h>
#include <tree_sitter/api.h>

namespace {

const bool parser_uses_mimalloc =
    (ts_set_allocator(mi_malloc, mi_calloc, mi_realloc, mi_free), true);

}  // namespace
