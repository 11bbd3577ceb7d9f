#pragma once

/// Names the members of a struct that cross to and from TypeScript, as the properties of an object.
#define SHELFWISE_FIELDS(...)           \
  template <class Visitor>              \
  void visitFields(Visitor& visitor) {  \
    visitor(#__VA_ARGS__, __VA_ARGS__); \
  }
