include(embed.cmake)
embed_folder(shaders ${PROJECT_SOURCE_DIR}/shaders *.glsl *.vert *.frag)
embed_file(http/openapi.json ${CMAKE_CURRENT_SOURCE_DIR}/http/openapi.json)
embed_file(cli/warm_model.json ${CMAKE_CURRENT_SOURCE_DIR}/cli/warm_model.json)
embed_folder(test ${CMAKE_CURRENT_SOURCE_DIR}/cli/test *.css *.js)
include(preview/embed.cmake)
write_embedded_files(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c)

# A file in effects/catalog is an effect: there is no list to edit.
file(GLOB effect_files CONFIGURE_DEPENDS effects/catalog/*.c)
set(effect_list "")
foreach(file ${effect_files})
  get_filename_component(name ${file} NAME_WE)
  string(APPEND effect_list "EFFECT(${name})\n")
endforeach()
file(CONFIGURE OUTPUT effect_list.inc CONTENT "${effect_list}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "cli/main\\.c$")
add_library(blitd_core STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c)
target_include_directories(blitd_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
include(libraries.cmake)

add_executable(blitd cli/main.c)
target_link_libraries(blitd PRIVATE blitd_core)
set_target_properties(blitd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(packaging)
