#include "flatten.h"

#include <stdlib.h>

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

typedef struct {
  Settings settings;
  TSTreeCursor cursor;
  FlatTree tree;
} Copier;

static void append(FlatTree *tree, FlatNode node) {
  if (tree->count == tree->capacity) {
    tree->capacity = tree->capacity * 2 + 256;
    tree->nodes = realloc(tree->nodes, tree->capacity * sizeof(FlatNode));
    if (tree->nodes == NULL) abort();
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
  Arena *arena;
  Settings settings;
  const char *text;
  uint32_t length;
  uint64_t steps;
  FlatTree result;
} Job;

// Ambiguous or broken code can take gigabytes and minutes. Work is counted, not timed, so that every machine
// gives the same result. The parser reports each hundred of its actions. The lexer reports nothing, and may scan
// to the end of the text for each token, so it gets the text in pieces, and is charged for each.
enum { STEPS_PER_REPORT = 100, PIECE = 256, STEPS_PER_PIECE = 8 };

static bool over_budget(const Job *job) {
  return job->steps > job->settings.max_steps || job->arena->asked > job->settings.max_bytes;
}

static const char *read_text(void *payload, uint32_t offset, TSPoint position, uint32_t *count) {
  (void)position;
  Job *job = payload;
  job->steps += STEPS_PER_PIECE;
  uint32_t left = offset < job->length && !over_budget(job) ? job->length - offset : 0;
  *count = left < PIECE ? left : PIECE;
  return left > 0 ? job->text + offset : "";
}

static bool should_give_up(TSParseState *state) {
  Job *job = state->payload;
  job->steps += STEPS_PER_REPORT;
  return over_budget(job);
}

// parse deletes neither the parser nor the tree, since they go with the arena.
static FlatTree parse(Job *job) {
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, job->settings.language);
  TSInput input = {.payload = job, .read = read_text, .encoding = TSInputEncodingUTF8};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, input, (TSParseOptions){job, should_give_up});
  if (tree == NULL || over_budget(job)) { // Then the tree, if any, is of a text that was cut short.
    return (FlatTree){.outcome = TOO_COSTLY};
  }
  Copier copier = {.settings = job->settings, .cursor = ts_tree_cursor_new(ts_tree_root_node(tree))};
  copy(&copier, 0);
  return copier.tree;
}

static void *run(void *payload) {
  Job *job = payload;
  arena_enter(job->arena);
  job->result = parse(job);
  arena_leave();
  return NULL;
}

#ifdef _WIN32
static unsigned __stdcall run_thread(void *job) {
  run(job);
  return 0;
}

static bool run_with_stack(Job *job, size_t bytes) {
  HANDLE thread = (HANDLE)_beginthreadex(NULL, bytes, run_thread, job, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (thread == NULL) return false;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  return true;
}
#else
static bool run_with_stack(Job *job, size_t bytes) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  bool started = pthread_create(&thread, &attributes, run, job) == 0;
  if (started) pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}
#endif

// The library frees its parse stack by recursion, as deep as the text has unclosed and ambiguous
// openings such as "{a:". A long text therefore gets a thread whose stack is sure to hold that.
enum { SHORT_TEXT = 8 << 10, STACK_PER_BYTE = 64, PAGE = 64 << 10 };

FlatTree parse_flat(Arena *arena, Settings settings, const char *text, uint32_t length) {
  Job job = {.arena = arena, .settings = settings, .text = text, .length = length};
  if (length <= SHORT_TEXT) {
    run(&job);
  } else if (!run_with_stack(&job, ((size_t)length * STACK_PER_BYTE / PAGE + 8) * PAGE)) {
    job.result.outcome = TOO_COSTLY;
  }
  return job.result;
}
