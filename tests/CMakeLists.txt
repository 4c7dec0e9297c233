find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE blitd_core PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# tests/fuzz/run builds with this. Without it the targets are only compiled, so that they do not rot.
option(BLITD_FUZZ "Link tests/fuzz/fuzz_*.c with libFuzzer (needs clang)" OFF)
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/fuzz_*.c)
if(BLITD_FUZZ)
  # Warnings are for the ordinary build and clang-tidy to refuse; clang has a few that GCC lacks.
  target_compile_options(blitd_core PUBLIC -fsanitize=fuzzer-no-link -Wno-error)
  foreach(source ${fuzz_targets})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE blitd_core -fsanitize=fuzzer)
  endforeach()
else()
  add_library(fuzz_targets OBJECT ${fuzz_targets})
  target_link_libraries(fuzz_targets PRIVATE blitd_core)
endif()

add_subdirectory(bench)
