# Puts files into the program, where base/embedded.h finds them by name.

macro(embed_file name path)
  list(APPEND embedded_names ${name})
  list(APPEND embedded_paths ${path})
endmacro()

# Embeds what matches the patterns anywhere under `folder`, as "<prefix>/<relative path>".
macro(embed_folder prefix folder)
  foreach(pattern ${ARGN})
    file(GLOB_RECURSE matches CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${pattern})
    foreach(match ${matches})
      embed_file(${prefix}/${match} ${folder}/${match})
    endforeach()
  endforeach()
endmacro()

function(write_embedded_files output)
  set(blobs "")
  set(rows "")
  set(index 0)
  foreach(name path IN ZIP_LISTS embedded_names embedded_paths)
    set(symbol embedded_${index})
    string(APPEND blobs
      "__asm__(\".pushsection .rodata\\n${symbol}: .incbin \\\"${path}\\\"\\n${symbol}_end: .byte 0\\n.popsection\");\n"
      "extern const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "    {\"${name}\", ${symbol}, ${symbol}_end},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
    "#include \"base/embedded.h\"\n${blobs}const EmbeddedFile embedded_files[] = {\n${rows}    {0},\n};\n")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${embedded_paths}")
endfunction()
