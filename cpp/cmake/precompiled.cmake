# Parsing the standard library takes two thirds of the time of a compile. The precompiled form lies
# in the user's cache, not in the build folder, so that ccache can serve one clone from another.
set(SHELFWISE_CACHE ${PROJECT_BINARY_DIR} CACHE PATH "A folder for files that clones share")

# Sets `result` to the options that compile at `level` with the standard headers, and any others.
function(precompiled result level)
  set(headers ${STANDARD_HEADERS} ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
  list(JOIN headers "" text)
  set(flags -std=gnu++20 -DNDEBUG -pthread -ffp-contract=off -fno-math-errno ${FEATURES} ${level})
  string(MD5 key "${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_VERSION} ${flags} ${text}")
  set(path ${SHELFWISE_CACHE}/headers/${key})
  file(LOCK ${path}.lock GUARD FUNCTION)
  if(NOT EXISTS ${path}.pch)
    file(WRITE ${path}.h "${text}")
    execute_process(
      COMMAND ${CMAKE_CXX_COMPILER} ${flags} -fpch-instantiate-templates -Xclang -fno-pch-timestamp
              -x c++-header -c ${path}.h -o ${path}.pch COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${result} "${level} -Xclang -include-pch -Xclang \"${path}.pch\"" PARENT_SCOPE)
endfunction()
