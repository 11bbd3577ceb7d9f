# Optimising the linked module takes most of a rebuild and gains size, not speed.
option(SHELFWISE_QUICK_LINK "Link without binaryen's optimiser, and keep function names" OFF)

# One set of objects serves both builds: atomic instructions are valid on unshared memory too.
set(FEATURES -msimd128 -fwasm-exceptions -Wno-version-check)
add_compile_options(${FEATURES} -pthread)
add_compile_definitions(NDEBUG)
add_core_library(core)
include(cpp/cmake/precompiled.cmake)
precompiled(FOR_SPEED -O2)
precompiled(FOR_SIZE -Oz)

# Inlining everywhere would add a third to the download, and only loops over single numbers repay
# it. The warm files inline only the smallest functions. Nothing is unrolled unasked, since
# browsers do that themselves.
set(HOT kernels/.* scanner passages sampler least_squares blocks slim information ward_linkage)
set(WARM symmetric_eigen nmf neural/.* sequence/.* spaces similarity hybrid search ranking subset
         blend item_weights low_rank sparse_matrix k_means points)
list(JOIN HOT | HOT)
list(JOIN WARM | WARM)
foreach(source ${CORE_SOURCES})
  set(flags ${FOR_SIZE})
  if(source MATCHES "/(${WARM})\\.cpp$")
    set(flags "${FOR_SPEED} -fno-unroll-loops -mllvm -inline-threshold=15")
  elseif(source MATCHES "/(${HOT})\\.cpp$")
    set(flags "${FOR_SPEED} -fno-unroll-loops")
  endif()
  set_source_files_properties(${source} PROPERTIES COMPILE_FLAGS ${flags})
endforeach()

file(GLOB_RECURSE BINDING_SOURCES CONFIGURE_DEPENDS cpp/bindings/*.cpp)
set(DESCRIBED_SOURCES ${BINDING_SOURCES})
list(FILTER DESCRIBED_SOURCES EXCLUDE REGEX "/invoke\\.cpp$")
list(FILTER BINDING_SOURCES EXCLUDE REGEX "/describe\\.cpp$")

# Prints the bindings' TypeScript types.
add_executable(describe ${DESCRIBED_SOURCES})
target_compile_definitions(describe PRIVATE SHELFWISE_DESCRIBE)
precompiled(flags -O0 emscripten/bind.h)
target_compile_options(describe PRIVATE "SHELL:${flags}")
target_link_libraries(describe PRIVATE core)
target_link_options(describe PRIVATE ${FEATURES} -lembind -sENVIRONMENT=node -sASSERTIONS=0)
set_target_properties(describe PROPERTIES SUFFIX .cjs)

set(DOCUMENT_BINDINGS "/(clustering|convert|core|invoke|text|topics)\\.cpp$")
set(RECOMMENDER_SOURCES ${BINDING_SOURCES})
list(FILTER BINDING_SOURCES INCLUDE REGEX ${DOCUMENT_BINDINGS})
list(FILTER RECOMMENDER_SOURCES EXCLUDE REGEX ${DOCUMENT_BINDINGS})
add_library(document_bindings OBJECT ${BINDING_SOURCES})
add_library(recommender_bindings OBJECT ${RECOMMENDER_SOURCES})
foreach(target document_bindings recommender_bindings)
  precompiled(flags -Oz emscripten/bind.h)
  target_compile_options(${target} PRIVATE "SHELL:${flags}")
  target_link_libraries(${target} PUBLIC core)
endforeach()

set(IS_DEMO "$<STREQUAL:$<TARGET_PROPERTY:NAME>,threads-demo>")
add_link_options(
  ${FEATURES} -lembind --no-entry
  -lexports.js # Keeps the names of imports and exports, so that the editions can share their glue.
  --js-library=${PROJECT_SOURCE_DIR}/cpp/bindings/overrides.js
  "$<IF:$<OR:$<BOOL:${SHELFWISE_QUICK_LINK}>,${IS_DEMO}>,-O1;-g2;-sASSERTIONS=0,-Os>"
  -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 # No eval, for pages with a CSP.
  -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory,locateFile
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)

# Glue for both the web and Node in one file breaks Vite and webpack, so the threaded build is linked
# once for each; the two give the same wasm. The single build's web glue also runs in Node.
function(add_wasm_build name folder environment)
  # The linker keeps the first copy of a template that it meets, and the kernels' are the fast ones.
  add_executable(${name}-${folder} "$<FILTER:$<TARGET_OBJECTS:core>,INCLUDE,/kernels/>")
  target_link_libraries(${name}-${folder} PRIVATE document_bindings core)
  if(NOT folder STREQUAL "documents")
    target_link_libraries(${name}-${folder} PRIVATE recommender_bindings)
  endif()
  target_link_options(${name}-${folder} PRIVATE -sENVIRONMENT=${environment} ${ARGN})
  set_target_properties(${name}-${folder} PROPERTIES OUTPUT_NAME shelfwise-${name}
                                                     RUNTIME_OUTPUT_DIRECTORY ${folder})
endfunction()

# Threads start on demand. Nothing waits for one that has not started, so none is made in advance.
set(THREADS -pthread -Wno-pthreads-mem-growth -sPTHREAD_POOL_SIZE_STRICT=0
            -sDEFAULT_PTHREAD_STACK_SIZE=1MB)
add_wasm_build(threads web web,worker ${THREADS})
add_wasm_build(threads node node ${THREADS})
add_wasm_build(single web web,worker)
# The edition for pages that only train topics and clusters.
add_wasm_build(threads documents web,worker ${THREADS})
add_wasm_build(single documents web,worker)

# For a first `npm start`, whose page always has threads. The rest of the build reuses its objects.
add_wasm_build(threads demo web,worker ${THREADS})
set_target_properties(threads-demo PROPERTIES EXCLUDE_FROM_ALL ON)

# The matrix product alone, for `npm run bench -- speed/product`.
add_executable(product EXCLUDE_FROM_ALL cpp/bench/product.cpp)
target_link_libraries(product PRIVATE core)
target_link_options(product PRIVATE -sENVIRONMENT=node)
