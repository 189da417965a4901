# cmake -D rule_directory=DIR -D output=FILE -P embed_rules.cmake
# Writes one C++ initializer {path, text} for each rule file.
file(GLOB_RECURSE paths RELATIVE ${rule_directory} ${rule_directory}/*.yaml)
set(initializers "")
foreach(path IN LISTS paths)
  file(READ ${rule_directory}/${path} text)
  string(APPEND initializers "{\"${path}\", R\"yaml(${text})yaml\"},\n")
endforeach()
file(WRITE ${output} "${initializers}")
