/* The names that clang has put values in the place of: macros and enumerators for constants, and
 * macros and typedefs for types. Code that is written anew needs them back, as it may be compiled
 * with other definitions. */
#include "loops/front/import.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TOKENS = 64 };

typedef struct macro {
    c_constant constant;
    CXSourceLocation start; /* of its body */
    bool is_number;
} macro;

typedef struct word_list {
    int count;
    CXSourceLocation locations[MOST_TOKENS];
    char words[MOST_TOKENS][64];
} word_list;

/* libclang splits a range where it is spelled, so inside a macro's definition. The list is empty
 * if it has no room. */
static void split_range(CXTranslationUnit unit, CXSourceRange range, word_list *list) {
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, range, &tokens, &count);
    bool fits = count <= MOST_TOKENS;
    for (unsigned k = 0; k < count && fits; k++) {
        CXString word = clang_getTokenSpelling(unit, tokens[k]);
        size_t length = strlen(clang_getCString(word));
        fits = length < sizeof list->words[k];
        if (fits)
            memcpy(list->words[k], clang_getCString(word), length + 1);
        clang_disposeString(word);
        list->locations[k] = clang_getTokenLocation(unit, tokens[k]);
    }
    list->count = fits ? (int)count : 0;
    clang_disposeTokens(unit, tokens, count);
}

static bool is_number(const char *word) {
    return isdigit((unsigned char)word[*word == '.']) && !strchr(word, '\\');
}

/* Whether a definition is one operand wherever it is put. */
static bool is_closed(const word_list *list) {
    int depth = 0, k = 1 + !strcmp(list->words[1], "-");
    if (k == list->count - 1)
        return is_number(list->words[k]);
    for (k = 1; k < list->count && (depth || k == 1); k++)
        depth += (*list->words[k] == '(') - (*list->words[k] == ')');
    return *list->words[1] == '(' && k == list->count && !depth;
}

static bool is_type(importer *in, const word_list *list) {
    static const char keywords[] = " char short int long signed unsigned float double _Complex ";
    if (list->count == 2 &&
        (!fnmatch("int*_t", list->words[1], 0) || !fnmatch("uint*_t", list->words[1], 0)))
        return true;
    for (int k = 1; k < list->count; k++)
        if (!strstr(keywords, tw_arena_print(in->arena, " %s ", list->words[k])))
            return false;
    return true;
}

static bool has_undef(const char *text, size_t length, const char *name) {
    for (const char *c = text, *end = text + length; (c = tokens_find_word(c, end, "undef"));) {
        c += strlen("undef");
        const char *line_end = memchr(c, '\n', end - c);
        if (tokens_find_word(c, line_end ? line_end : end, name))
            return true;
    }
    return false;
}

/* Such a name may mean something else, or nothing, where new code would use it. */
static bool is_undefined_again(importer *in, CXCursor definition, const char *name) {
    CXFile file;
    size_t length = 0;
    clang_getFileLocation(clang_getCursorLocation(definition), &file, NULL, NULL, NULL);
    const char *own = file ? clang_getFileContents(in->parser->unit, file, &length) : NULL;
    return (own && has_undef(own, length, name)) ||
           has_undef(in->file->source, strlen(in->file->source), name);
}

static unsigned order_of(importer *in, CXCursor cursor) {
    unsigned *order = &in->orders[clang_isPreprocessing(cursor.kind) != 0];
    if (clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        *order = import_place(in, cursor).end;
    return *order;
}

static void add_alias(importer *in, CXCursor cursor, const char *name, const char *meaning,
                      bool is_type) {
    *TW_APPEND(in->arena, in->file->aliases, in->file->alias_count) =
        (struct c_alias){name, meaning, is_type, order_of(in, cursor)};
}

static bool is_constant_word(const importer *in, const char *word) {
    for (int k = 0; k < in->macro_count; k++)
        if (in->macros[k].is_number && !strcmp(in->macros[k].constant.name, word))
            return true;
    return is_number(word);
}

/* Whether a definition is a constant, or several with arithmetic between them. */
static bool is_arithmetic(const importer *in, const word_list *list) {
    bool expects_operand = true;
    int depth = 0;
    for (int k = 1; k < list->count && depth >= 0; k++) {
        const char *word = list->words[k];
        bool is_bracket = !strcmp(word, expects_operand ? "(" : ")");
        depth += !is_bracket ? 0 : expects_operand ? 1 : -1;
        if (!is_bracket &&
            !(expects_operand ? is_constant_word(in, word) : !word[1] && strchr("+-*/", *word)))
            return false;
        expects_operand ^= !is_bracket;
    }
    return !expects_operand && !depth;
}

static const char *body_of(importer *in, const word_list *list) {
    const char *body = list->words[1];
    for (int k = 2; k < list->count; k++)
        body = tw_arena_print(in->arena, "%s %s", body, list->words[k]);
    return tw_arena_print(in->arena, "%s", body);
}

static void add_macro(importer *in, CXCursor cursor, const char *name) {
    word_list list;
    if (clang_Cursor_isMacroFunctionLike(cursor))
        return;
    split_range(in->parser->unit, clang_getCursorExtent(cursor), &list);
    if (list.count < 2 || is_undefined_again(in, cursor, name))
        return;
    if (is_closed(&list)) {
        macro added = {
            {name, false, order_of(in, cursor)}, list.locations[1], is_arithmetic(in, &list)};
        *TW_APPEND(in->arena, in->macros, in->macro_count) = added;
    } else if (is_type(in, &list) || is_arithmetic(in, &list)) {
        add_alias(in, cursor, name, body_of(in, &list), is_type(in, &list));
    }
}

static void add_typedef(importer *in, CXCursor cursor, const char *name) {
    CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(cursor));
    if ((type.kind >= CXType_Bool && type.kind <= CXType_LongDouble) || type.kind == CXType_Complex)
        add_alias(in, cursor, name, import_type(in, type)->name, true);
}

static void list_name(importer *in, string_list *names, CXCursor cursor) {
    if (cursor.kind == CXCursor_EnumDecl) {
        cursor_list values = import_children(in, cursor);
        for (int k = 0; k < values.count; k++)
            list_name(in, names, values.items[k]);
    }
    order_of(in, cursor);
    if (cursor.kind == CXCursor_MacroExpansion || cursor.kind == CXCursor_InclusionDirective)
        return;
    const char *name = parser_keep(in->parser, clang_getCursorSpelling(cursor));
    *TW_APPEND(in->arena, names->items, names->count) = name;
    if (!strncmp(name, "__", 2) || !strcmp(name, "_OPENMP") ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return;
    in->file->has_constants |= cursor.kind == CXCursor_EnumConstantDecl;
    if (cursor.kind == CXCursor_MacroDefinition) {
        in->file->macros =
            TW_COPY(in->arena, (&(tw_names){.name = name, .outer = in->file->macros}), 1);
        add_macro(in, cursor, name);
    } else if (cursor.kind == CXCursor_TypedefDecl) {
        add_typedef(in, cursor, name);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void import_top_names(importer *in, cursor_list top) {
    string_list names = {0};
    for (int k = 0; k < top.count && in->parser->keeps_names; k++)
        list_name(in, &names, top.items[k]);
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    tw_names table = {.table = names.items, .table_count = names.count};
    in->file->names = TW_COPY(in->arena, &table, 1);
    in->file->predates_c99 = parser_predates_c99(in->parser);
    in->file->ignores_errno = parser_ignores_errno(in->parser);
    in->file->has_macros = in->macro_count > 0;
    in->file->has_constants |= in->file->has_macros;
}

static bool varies(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_VARIABLE || e->kind == SYNTAX_OPAQUE || e->kind == SYNTAX_CALL ||
           e->kind == SYNTAX_BLOCK_VALUE || e->type->element;
}

static enum CXChildVisitResult stop_at_local(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent, (void)data;
    bool is_local = cursor.kind == CXCursor_DeclRefExpr &&
                    clang_Cursor_hasVarDeclGlobalStorage(clang_getCursorReferenced(cursor)) == 0;
    return is_local ? CXChildVisit_Break : CXChildVisit_Recurse;
}

/* Even under sizeof: the new code may give the name of a local variable to one of another type. */
static bool names_local(CXCursor cursor) {
    return clang_visitChildren(cursor, stop_at_local, NULL);
}

static const c_constant *enumerator_named(importer *in, CXCursor cursor) {
    CXCursor named = clang_getCursorReferenced(cursor);
    CXCursor around = clang_getCursorSemanticParent(clang_getCursorSemanticParent(named));
    bool is_users = named.kind == CXCursor_EnumConstantDecl &&
                    around.kind == CXCursor_TranslationUnit &&
                    !clang_Location_isInSystemHeader(clang_getCursorLocation(named));
    return is_users ? import_enumerator(in, named) : NULL;
}

static const c_constant *constant_named(importer *in, CXCursor cursor, syntax *node) {
    if (cursor.kind == CXCursor_DeclRefExpr)
        return enumerator_named(in, cursor);
    bool is_literal =
        cursor.kind == CXCursor_IntegerLiteral || cursor.kind == CXCursor_FloatingLiteral;
    bool negates = cursor.kind == CXCursor_UnaryOperator && node->op == OP_SUBTRACT;
    if (!is_literal && !(in->macro_count && (negates || cursor.kind == CXCursor_ParenExpr)))
        return NULL;
    word_list first;
    CXSourceLocation start = clang_getCursorLocation(cursor);
    split_range(in->parser->unit, clang_getRange(start, start), &first);
    if (first.count && is_literal && is_number(first.words[0]))
        node->spelling = tw_arena_print(in->arena, "%s", first.words[0]);
    for (int k = 0; k < in->macro_count && first.count; k++)
        if (clang_equalLocations(in->macros[k].start, first.locations[0]))
            return syntax_any(node, varies, NULL) || names_local(cursor) ? NULL
                                                                         : &in->macros[k].constant;
    return NULL;
}

syntax *import_named(importer *in, CXCursor cursor, syntax *node) {
    const c_constant *constant = in->parser->keeps_names ? constant_named(in, cursor, node) : NULL;
    if (!constant)
        return node;
    syntax *named = import_node(in, SYNTAX_CAST, 1);
    named->parts[0] = node;
    named->constant = constant;
    named->type = node->type;
    named->place = node->place;
    return named;
}

static int64_t value_of(CXCursor cursor) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_integer = result && clang_EvalResult_getKind(result) == CXEval_Int;
    int64_t number = is_integer ? clang_EvalResult_getAsLongLong(result) : -1;
    if (result)
        clang_EvalResult_dispose(result);
    return number;
}

static c_operator operator_giving(int64_t a, int64_t b, int64_t result) {
    if (a < 0 || b < 0 || a > INT32_MAX || b > INT32_MAX)
        return OP_NONE;
    return a + b == result   ? OP_ADD
           : a * b == result ? OP_MULTIPLY
           : a - b == result ? OP_SUBTRACT
                             : OP_NONE;
}

/* No printed text has a constant length as it is written, so its operators are told by their
 * results. New code checks the length that comes of it. */
static syntax *guess_length(importer *in, CXCursor cursor) {
    cursor_list parts = import_children(in, cursor);
    syntax *node = import_node(in, SYNTAX_NUMBER, 0);
    node->number = value_of(cursor);
    c_operator op =
        cursor.kind == CXCursor_BinaryOperator
            ? operator_giving(value_of(parts.items[0]), value_of(parts.items[1]), node->number)
            : OP_NONE;
    if (parts.count == 1 && value_of(parts.items[0]) == node->number &&
        cursor.kind != CXCursor_UnaryExpr) {
        node = guess_length(in, parts.items[0]);
    } else if (op == OP_ADD && !value_of(parts.items[1])) { /* padding that is switched off */
        return guess_length(in, parts.items[0]);
    } else if (op != OP_NONE) {
        node = import_node(in, SYNTAX_BINARY, 2);
        node->op = op;
        node->parts[0] = guess_length(in, parts.items[0]);
        node->parts[1] = guess_length(in, parts.items[1]);
    }
    node->type = import_type(in, clang_getCursorType(cursor));
    return import_named(in, cursor, node);
}

/* libclang lists the lengths from the innermost. */
static const c_type *with_lengths(importer *in, const c_type *type, cursor_list lengths) {
    if (!type->element || !lengths.count)
        return type;
    c_type *named = TW_COPY(in->arena, type, 1);
    CXCursor outermost = lengths.items[lengths.count - 1];
    lengths.count -= type->length != NULL;
    named->element = with_lengths(in, type->element, lengths);
    if (type->length && type->length->kind == SYNTAX_NUMBER &&
        value_of(outermost) == type->length->number)
        named->length = guess_length(in, outermost);
    return named;
}

const c_type *import_named_lengths(importer *in, CXCursor declaration, const c_type *type) {
    if (!in->file->has_constants || !type->element)
        return type;
    cursor_list children = import_children(in, declaration), lengths = {0, children.items};
    children.count -= !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration));
    for (int k = 0; k < children.count; k++)
        if (clang_isExpression(children.items[k].kind))
            lengths.items[lengths.count++] = children.items[k];
    return with_lengths(in, type, lengths);
}
