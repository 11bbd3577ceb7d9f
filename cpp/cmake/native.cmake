set(SHELFWISE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
set(SHELFWISE_TESTS "" CACHE STRING "Builds only the tests whose path matches this expression")

if(SHELFWISE_SANITIZE)
  add_compile_options(-O0 -g1 -fsanitize=${SHELFWISE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SHELFWISE_SANITIZE})
else()
  add_compile_options(-O2)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)

find_package(Threads REQUIRED)
add_core_library(core)
target_link_libraries(core PUBLIC Threads::Threads)
if(SHELFWISE_SANITIZE)
  # Instrumented code takes longer to optimise than to run, but for the kernels.
  file(GLOB KERNELS cpp/kernels/*.cpp)
  set_source_files_properties(${KERNELS} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()
list(TRANSFORM STANDARD_HEADERS REPLACE "(.+)" "<\\1>" OUTPUT_VARIABLE HEADERS)
target_precompile_headers(core PRIVATE ${HEADERS})

find_headers(doctest doctest/doctest.h
             https://github.com/doctest/doctest/archive/refs/tags/v2.4.12.tar.gz)
file(GLOB_RECURSE TEST_SOURCES CONFIGURE_DEPENDS cpp/tests/*_test.cpp)
if(SHELFWISE_TESTS)
  list(FILTER TEST_SOURCES INCLUDE REGEX "/cpp/tests/.*(${SHELFWISE_TESTS})")
endif()
add_executable(tests cpp/tests/main.cpp cpp/fuzz/altered_models.cpp ${TEST_SOURCES})
# The tests' own code takes longer to optimise than to run. -idirafter, since the folder that holds
# doctest may hold other headers that must not hide the system's.
target_compile_options(tests PRIVATE -O0 -idirafter ${doctest_INCLUDE})
target_compile_definitions(tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(tests PRIVATE core)
target_precompile_headers(tests PRIVATE ${HEADERS})

# `npm run fuzz` builds this with clang.
add_executable(fuzz EXCLUDE_FROM_ALL cpp/fuzz/libfuzzer.cpp cpp/fuzz/altered_models.cpp)
target_link_libraries(fuzz PRIVATE core)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
