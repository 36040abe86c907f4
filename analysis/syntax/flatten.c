#include "flatten.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>

// glibc reserves 64 MiB of address space for each thread that allocates. Under
// a limit such as `ulimit -v`, that leaves none for Go's heap, so all share one arena.
__attribute__((constructor)) static void share_arena_under_limit(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
}
#endif

// The library is compiled into the go-tree-sitter package, whose header cannot
// be included from here. These declarations are those of its version 0.25.
typedef struct TSTree TSTree;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { void *payload; const char *(*read)(void *, uint32_t, TSPoint, uint32_t *); int encoding; void *decode; } TSInput;
typedef struct { void *payload; uint32_t current_byte_offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress_callback)(TSParseState *); } TSParseOptions;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
bool ts_parser_set_language(TSParser *, const void *);
TSTree *ts_parser_parse_with_options(TSParser *, const TSTree *, TSInput, TSParseOptions);
void ts_parser_reset(TSParser *);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// allocated counts the bytes that this thread's parse has asked for.
static _Thread_local size_t allocated;

static void *counted(void *memory, size_t size) {
  if (memory == NULL && size > 0) abort(); // As the library's own allocator does.
  allocated += size;
  return memory;
}

static void *counting_malloc(size_t size) { return counted(malloc(size), size); }
static void *counting_calloc(size_t count, size_t size) { return counted(calloc(count, size), count * size); }
static void *counting_realloc(void *memory, size_t size) { return counted(realloc(memory, size), size); }

// This also replaces the binding's allocator, which calls back into Go each time and doubles the cost of a parse.
void install_allocator(void) { ts_set_allocator(counting_malloc, counting_calloc, counting_realloc, free); }

typedef struct {
  Settings settings;
  TSTreeCursor cursor;
  FlatTree tree;
} Copier;

static void append(FlatTree *tree, FlatNode node) {
  if (tree->count == tree->capacity) {
    tree->capacity = tree->capacity * 2 + 256;
    tree->nodes = counting_realloc(tree->nodes, tree->capacity * sizeof(FlatNode));
  }
  tree->nodes[tree->count++] = node;
}

// copy appends the node at the cursor, and reports whether it kept it. Errors pass
// up only from the children that are kept, so one in a dropped type does not count.
static bool copy(Copier *c, uint32_t depth) {
  TSNode original = ts_tree_cursor_current_node(&c->cursor);
  uint16_t symbol = ts_node_symbol(original);
  bool is_error = symbol >= c->settings.symbols;
  Treatment how = is_error ? COPY_WITH_CHILDREN : c->settings.treatments[symbol];
  if (how == DROP) return false;
  uint16_t field = ts_tree_cursor_current_field_id(&c->cursor);
  bool has_error = ts_node_has_error(original);
  if (how == COPY_IF_FIELD && field == 0 && !has_error) return false;

  FlatNode node = {
      .start = ts_node_start_byte(original), .end = ts_node_end_byte(original), .symbol = symbol, .field = field,
      .broken = has_error && (how != COPY_WITH_CHILDREN || is_error),
  };
  if (how == COPY_WITH_CHILDREN && ts_tree_cursor_goto_first_child(&c->cursor)) {
    if (depth >= c->settings.max_depth) c->tree.outcome = TOO_DEEP;
    for (bool more = true; more && c->tree.outcome == PARSED; more = ts_tree_cursor_goto_next_sibling(&c->cursor)) {
      if (copy(c, depth + 1)) {
        node.children++;
        node.broken |= c->tree.nodes[c->tree.count - 1].broken;
      }
    }
    ts_tree_cursor_goto_parent(&c->cursor);
  }
  append(&c->tree, node);
  return true;
}

typedef struct {
  TSParser *parser;
  Settings settings;
  const char *text;
  uint32_t length;
  double deadline;
  FlatTree result;
} Job;

static const char *read_text(void *payload, uint32_t offset, TSPoint position, uint32_t *count) {
  (void)position;
  Job *job = payload;
  *count = offset < job->length ? job->length - offset : 0;
  return *count > 0 ? job->text + offset : "";
}

// Ambiguous or broken code can take gigabytes and minutes. The clock is
// the thread's own, so that a busy machine changes no result.
static bool should_give_up(TSParseState *state) {
  Job *job = state->payload;
  if (allocated > job->settings.max_bytes) return true;
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  double now = time.tv_sec + time.tv_nsec / 1e9;
  if (job->deadline == 0) job->deadline = now + job->settings.max_seconds;
  return now > job->deadline;
}

static void *run(void *payload) {
  Job *job = payload;
  allocated = 0;
  ts_parser_set_language(job->parser, job->settings.language);
  TSInput input = {.payload = job, .read = read_text};
  TSTree *tree = ts_parser_parse_with_options(job->parser, NULL, input, (TSParseOptions){job, should_give_up});
  if (tree == NULL) {
    ts_parser_reset(job->parser); // Or the next parse would resume this one.
    job->result.outcome = TOO_COSTLY;
    return NULL;
  }
  Copier copier = {.settings = job->settings, .cursor = ts_tree_cursor_new(ts_tree_root_node(tree))};
  copy(&copier, 0);
  ts_tree_cursor_delete(&copier.cursor);
  ts_tree_delete(tree);
  job->result = copier.tree;
  return NULL;
}

// The library frees its parse stack by recursion, as deep as the text has unclosed and ambiguous
// openings such as "{a:". A long text therefore gets a thread whose stack is sure to hold that.
enum { SHORT_TEXT = 8 << 10, STACK_PER_BYTE = 64, PAGE = 64 << 10 };

FlatTree parse_flat(TSParser *parser, Settings settings, const char *text, uint32_t length) {
  Job job = {.parser = parser, .settings = settings, .text = text, .length = length};
  if (length <= SHORT_TEXT) {
    run(&job);
    return job.result;
  }
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, ((size_t)length * STACK_PER_BYTE / PAGE + 8) * PAGE);
  if (pthread_create(&thread, &attributes, run, &job) == 0) {
    pthread_join(thread, NULL);
  } else {
    job.result.outcome = TOO_COSTLY;
  }
  pthread_attr_destroy(&attributes);
  return job.result;
}
