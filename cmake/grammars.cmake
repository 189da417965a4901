# Builds the library `grammars` from the source packages pinned in env/grammars.txt. They are taken
# from VULNLORE_GRAMMARS_DIR, and downloaded into it by pip if one is missing.
set(pins_file ${PROJECT_SOURCE_DIR}/env/grammars.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pins_file})
set(unpacked ${PROJECT_BINARY_DIR}/grammars)
set(packages "$ENV{VULNLORE_GRAMMARS_DIR}")
if(NOT packages)
  set(packages ${unpacked})
endif()

function(unpack_grammar stem pinned_hash parsers)
  set(package ${packages}/${stem}.tar.gz)
  if(NOT EXISTS ${package})
    # Inside `pip install`, PYTHONPATH hides pip itself.
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH
      ${vulnlore_python} -m pip download --quiet --no-deps
      --no-binary :all: --no-build-isolation --requirement ${pins_file} --dest ${packages})
  endif()
  file(SHA256 ${package} hash)
  if(NOT hash STREQUAL pinned_hash)
    message(FATAL_ERROR "${package} does not have the hash in ${pins_file}")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${package} DESTINATION ${unpacked})
  # Some grammars disable optimization with a pragma, which halves their parse rate.
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND sed -i -E "1,30s/^#pragma (GCC|clang) optimize.*//" ${parsers})
  file(TOUCH ${unpacked}/${stem}/ready)
endfunction()

add_library(grammars STATIC)
file(STRINGS ${pins_file} pins REGEX "^tree-sitter-")
foreach(pin IN LISTS pins)
  string(REGEX MATCH "^tree-sitter-(.+)==(.+) --hash=sha256:(.+)$" matched "${pin}")
  string(REPLACE "-" "_" name ${CMAKE_MATCH_1})
  set(stem tree_sitter_${name}-${CMAKE_MATCH_2})
  set(directory ${unpacked}/${stem})
  set(parsers ${directory}/src/parser.c)
  if(name STREQUAL "php")
    set(parsers ${directory}/php/src/parser.c)
  elseif(name STREQUAL "typescript")
    set(parsers ${directory}/typescript/src/parser.c ${directory}/tsx/src/parser.c)
  endif()
  if(NOT EXISTS ${directory}/ready)
    unpack_grammar(${stem} ${CMAKE_MATCH_3} "${parsers}")
  endif()

  install(FILES ${directory}/LICENSE DESTINATION ${vulnlore_licenses}/tree-sitter-${name} COMPONENT data)

  foreach(parser IN LISTS parsers)
    target_sources(grammars PRIVATE ${parser})
    string(REPLACE "parser.c" "scanner.c" scanner ${parser})
    # TypeScript's package lacks most of its scanner: see src/source/syntax/typescript_scanner.cpp.
    if(EXISTS ${scanner} AND NOT name STREQUAL "typescript")
      target_sources(grammars PRIVATE ${scanner})
    endif()
    # Grammars of ABI 14 use two identifiers that the current headers renamed.
    file(STRINGS ${parser} abi REGEX "define LANGUAGE_VERSION" LIMIT_COUNT 1)
    if(abi MATCHES " 14")
      set_source_files_properties(${parser} PROPERTIES
        COMPILE_DEFINITIONS "version=abi_version;TSFieldMapSlice=TSMapSlice")
    endif()
  endforeach()
  # Most packages lack tree-sitter's generated headers, so all use the C package's.
  if(name STREQUAL "c")
    target_include_directories(grammars SYSTEM PUBLIC ${directory}/src)
  endif()
endforeach()
target_compile_options(grammars PRIVATE -w -Wno-incompatible-pointer-types -fno-sanitize=all -g0
  ${vulnlore_position_independent})
