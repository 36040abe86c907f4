// Parsing and copying in one call from Go. Asking tree-sitter about each node from Go costs as much as the parse.

#include "arena.h"
#include "library.h"

// Treatment says what copying does with a node.
typedef enum {
  COPY_WITH_CHILDREN,
  COPY_ALONE,
  // COPY_IF_FIELD keeps a token only where it fills a field, as an operator does.
  COPY_IF_FIELD,
  DROP,
} Treatment;

// FlatNode follows its children in a list. Its symbol and field are the grammar's own ids.
typedef struct {
  uint32_t start, end, children;
  uint16_t symbol;
  uint8_t field;
  bool broken;
} FlatNode;

typedef enum { PARSED, TOO_DEEP, TOO_COSTLY } Outcome;

// FlatTree's nodes are the caller's to free.
typedef struct {
  FlatNode *nodes;
  uint32_t count, capacity;
  Outcome outcome;
} FlatTree;

typedef struct {
  const void *language;
  // treatments holds a Treatment for each symbol. A symbol past its end is an error node.
  const uint8_t *treatments;
  uint32_t symbols, max_depth, max_steps, max_bytes;
} Settings;

FlatTree parse_flat(Arena *arena, Settings settings, const char *text, uint32_t length);
