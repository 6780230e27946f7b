/* From libclang's cursors to syntax.h.
 *
 * libclang 14 does not tell which operator a node is, which parts a `for` lacks, or what the
 * length of a variable array is, and the source's tokens do not help inside macros. But clang can
 * print a function with its macros expanded. So the tree and that text are walked in step. Where
 * they disagree, the expression becomes opaque, and the walk resumes after it. */
#ifndef TW_LOOPS_FRONT_IMPORT_H
#define TW_LOOPS_FRONT_IMPORT_H

#include "loops/front/parse.h"
#include "loops/front/tokens.h"

typedef struct cursor_list {
    int count;
    CXCursor *items;
} cursor_list;

typedef struct token_stream {
    token_list tokens;
    int next;
    bool is_lost;
} token_stream;

enum { DECLARATION_BUCKETS = 4096 };

typedef struct importer {
    tw_arena *arena;
    parser *parser;
    c_file *file;
    token_stream stream;
    int depth;
    tw_place place; /* of the statement, for what has none in the file itself */
    struct declaration *declarations[DECLARATION_BUCKETS];
    cursor_list definitions; /* of file->functions; null where there is none to read */
    int macro_count;
    struct macro *macros;
    unsigned orders[2]; /* how far the declarations and the directives have got in the file */
    /* Of the current function: */
    const c_scope *scope;
    struct known_type *types;
    struct length_candidate *lengths;
} importer;

/* The functions that the file defines, and those in its headers that they call. */
c_file *import_file(tw_arena *arena, parser *parsed);

/* import.c */
cursor_list import_children(importer *in, CXCursor cursor);
syntax *import_node(importer *in, syntax_kind kind, int part_count);
tw_place import_place(importer *in, CXCursor cursor);
c_variable *import_variable(importer *in, CXCursor cursor);
c_member *import_field(importer *in, CXCursor field);
c_function *import_function(importer *in, CXCursor cursor);

c_constant *import_enumerator(importer *in, CXCursor cursor);
void import_declare(importer *in, CXCursor cursor);

/* import_names.c. These do nothing unless the parser keeps names. */
void import_top_names(importer *in, cursor_list top);
/* Gives a literal its spelling. A constant that has a name comes back inside a cast. */
syntax *import_named(importer *in, CXCursor cursor, syntax *node);
/* The type of a variable or member, with the names of constants in the lengths of its arrays. */
const c_type *import_named_lengths(importer *in, CXCursor declaration, const c_type *type);

/* import_types.c */
const c_type *import_type(importer *in, CXType type);
/* Notes the expressions in a declaration or cast, as they may be the lengths of arrays. */
void import_lengths(importer *in, CXCursor cursor);

/* import_expressions.c */
syntax *import_expression(importer *in, CXCursor cursor);
/* An expression that must end before the token `end`, where the stream is left. */
syntax *import_expression_until(importer *in, CXCursor cursor, int end);
syntax *import_opaque(importer *in, CXCursor cursor);

/* import_statements.c */
syntax *import_statement(importer *in, CXCursor cursor);
/* Reads on through the variable's `= value`; null if it has none. */
syntax *import_initializer(importer *in, CXCursor declaration);

static inline const token *stream_peek(const token_stream *s) { return &s->tokens.items[s->next]; }

static inline void stream_seek(token_stream *s, int position) {
    s->next = position < s->tokens.count ? position : s->tokens.count;
}

static inline span stream_since(const token_stream *s, int first) {
    int last = s->next > first ? s->next - 1 : first;
    return (span){s->tokens.items[first].text.begin, s->tokens.items[last].text.end};
}

/* Passes a token, or a whole pair of brackets. */
static inline void stream_skip(token_stream *s) {
    int partner = stream_peek(s)->partner;
    stream_seek(s, (partner > s->next ? partner : s->next) + 1);
}

static inline bool stream_accept(token_stream *s, const char *text) {
    bool found = token_is(stream_peek(s), text);
    stream_seek(s, s->next + found);
    return found;
}

static inline void stream_expect(token_stream *s, const char *text) {
    s->is_lost |= !stream_accept(s, text);
}

static inline int stream_find(const token_stream *s, const char *marks) {
    return tokens_find(&s->tokens, s->next, marks);
}

#endif
