# Built only where libtorch is installed, and loaded only to train. CMAKE_PREFIX_PATH, or
# torch_library and torch_headers, may select another build of libtorch, such as one for CUDA.
option(VULNLORE_TRAINING "Build the fine-tuning module, if libtorch is installed" ON)
find_library(torch_library torch)
find_path(torch_headers ATen/ATen.h)
if(NOT VULNLORE_TRAINING OR NOT torch_library OR NOT torch_headers)
  return()
endif()
cmake_path(GET torch_library PARENT_PATH torch_directory)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
vulnlore_add_module(finetune finetune ${sources} ../attention.cpp)
vulnlore_set_source_options(FILES ../attention.cpp OPTIONS ${vulnlore_vectorize})
# The thread sanitizer does not model OpenMP's synchronization.
if(NOT vulnlore_thread_sanitizer)
  vulnlore_set_source_options(FILES parallel_heads.cpp OPTIONS -fopenmp)
endif()
target_include_directories(finetune SYSTEM PRIVATE ${torch_headers})
target_link_directories(finetune PRIVATE ${torch_directory})
# A CUDA build registers its kernels when it is loaded, so no symbol of it is referenced.
target_link_libraries(finetune PRIVATE
  -Wl,--push-state,--no-as-needed ${torch_library} -Wl,--pop-state torch_cpu c10 gomp)
