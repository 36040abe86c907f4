// A parse takes its memory from an arena and gives it all back at once, which is a seventh of its cost with malloc.

#include <stddef.h>

typedef struct Block Block;

// Arena's zero value is empty.
typedef struct {
  Block *last;
  char *next, *end;
  // asked counts the bytes that have been asked for since arena_enter.
  size_t asked;
} Arena;

// install_allocator makes tree-sitter allocate from the arena that its thread has entered. It may be used in no other way.
void install_allocator(void);

void arena_enter(Arena *arena);

// arena_leave gives up all that was allocated, and keeps only the first block, for the next parse.
void arena_leave(void);

// arena_free releases that block too.
void arena_free(Arena *arena);
