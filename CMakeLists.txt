cmake_minimum_required(VERSION 3.25)
project(shelfwise LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without fused multiply-adds, the native tests round as the browser does.
add_compile_options(-Wall -Wextra -Wno-sign-compare -ffp-contract=off -fno-math-errno)

# These are precompiled.
set(STANDARD_HEADERS algorithm array atomic cmath condition_variable coroutine functional map memory
                     mutex numeric optional span string thread vector)

include(cpp/cmake/headers.cmake)
if(EMSCRIPTEN)
  include(cpp/cmake/wasm.cmake)
else()
  include(cpp/cmake/native.cmake)
endif()
