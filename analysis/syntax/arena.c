#include "arena.h"

#include <stdlib.h>
#include <string.h>

#include "library.h"

// BLOCK_BYTES holds the parse of nearly any source file.
enum { BLOCK_BYTES = 4 << 20 };

struct Block {
  Block *earlier;
  size_t size;
  char bytes[];
};

static _Thread_local Arena *current;

static void use_block(Arena *arena, Block *block) {
  arena->last = block;
  arena->next = block->bytes;
  arena->end = block->bytes + block->size;
}

static void add_block(Arena *arena, size_t at_least) {
  size_t size = at_least > BLOCK_BYTES ? at_least : BLOCK_BYTES;
  Block *block = malloc(sizeof(Block) + size);
  if (block == NULL) abort(); // As the library's own allocator does.
  *block = (Block){.earlier = arena->last, .size = size};
  use_block(arena, block);
}

// An allocation has its size in the word before it. The library needs no wider alignment than that word's.
static void *take(size_t size) {
  Arena *arena = current;
  size_t room = (size / sizeof(size_t) + 1 + (size % sizeof(size_t) > 0)) * sizeof(size_t);
  if ((size_t)(arena->end - arena->next) < room) add_block(arena, room);
  size_t *header = (size_t *)arena->next;
  *header = size;
  arena->next += room;
  arena->asked += size;
  return header + 1;
}

static void *take_zeroed(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }

static void *take_more(void *memory, size_t size) {
  if (memory == NULL) return take(size);
  size_t had = ((size_t *)memory)[-1];
  return size <= had ? memory : memcpy(take(size), memory, had);
}

static void give_back(void *memory) { (void)memory; }

// This also replaces the binding's allocator, which calls back into Go each time and doubles the cost of a parse.
void install_allocator(void) { ts_set_allocator(take, take_zeroed, take_more, give_back); }

void arena_enter(Arena *arena) {
  if (arena->last == NULL) add_block(arena, 0);
  arena->asked = 0;
  current = arena;
}

void arena_leave(void) {
  Block *block = current->last;
  while (block->earlier != NULL) {
    Block *earlier = block->earlier;
    free(block);
    block = earlier;
  }
  use_block(current, block);
  current = NULL;
}

void arena_free(Arena *arena) {
  free(arena->last);
  *arena = (Arena){0};
}
