#include "loops/front/import.h"

#include <string.h>

enum { LARGEST_TABLE_BYTES = 512 };

typedef struct declaration {
    CXCursor cursor;
    void *imported;
    struct declaration *next;
} declaration;

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    cursor_list *list = data;
    if (list->items)
        list->items[list->count] = child;
    list->count++;
    return CXChildVisit_Continue;
}

cursor_list import_children(importer *in, CXCursor cursor) {
    cursor_list counted = {0};
    clang_visitChildren(cursor, add_child, &counted);
    cursor_list list = {.items = TW_NEW(in->arena, CXCursor, counted.count)};
    if (counted.count)
        clang_visitChildren(cursor, add_child, &list);
    return list;
}

syntax *import_node(importer *in, syntax_kind kind, int part_count) {
    static const c_type no_type = {0};
    syntax *node = TW_NEW(in->arena, syntax, 1);
    *node = (syntax){.kind = kind, .type = &no_type, .place = in->place, .count = part_count};
    node->parts = TW_NEW(in->arena, syntax *, part_count);
    return node;
}

tw_place import_place(importer *in, CXCursor cursor) {
    CXSourceRange range = clang_getCursorExtent(cursor);
    CXFile first_file, last_file;
    unsigned line, column, last_line, begin, end;
    clang_getFileLocation(clang_getRangeStart(range), &first_file, &line, &column, &begin);
    clang_getFileLocation(clang_getRangeEnd(range), &last_file, &last_line, NULL, &end);
    if (!clang_File_isEqual(first_file, in->parser->main_file))
        return in->place;
    if (!clang_File_isEqual(last_file, first_file) || end < begin) {
        end = begin;
        last_line = line;
    }
    return (tw_place){(int)line, (int)column, (int)last_line, begin, end};
}

static void **find_declaration(importer *in, CXCursor cursor) {
    cursor = clang_getCanonicalCursor(cursor);
    declaration **bucket = &in->declarations[clang_hashCursor(cursor) % DECLARATION_BUCKETS];
    for (declaration *d = *bucket; d; d = d->next)
        if (clang_equalCursors(d->cursor, cursor))
            return &d->imported;
    declaration *added = TW_NEW(in->arena, declaration, 1);
    *added = (declaration){.cursor = cursor, .next = *bucket};
    *bucket = added;
    return &added->imported;
}

/* libclang gives a parameter the type that it is written with. */
static const c_type *parameter_type(importer *in, const c_type *written) {
    if (written->kind != TYPE_ARRAY)
        return written;
    c_type *pointer = TW_NEW(in->arena, c_type, 1);
    *pointer = *written;
    pointer->kind = TYPE_POINTER;
    pointer->bytes = sizeof(void *);
    return pointer;
}

static void import_static(importer *in, c_variable *variable, CXCursor cursor) {
    variable->is_static = true;
    variable->is_at_top = clang_getCursorSemanticParent(cursor).kind == CXCursor_TranslationUnit;
    variable->is_external = clang_getCursorLinkage(cursor) == CXLinkage_External;
    *TW_APPEND(in->arena, in->file->statics, in->file->static_count) = variable;
    if (variable->type->bytes > LARGEST_TABLE_BYTES || variable->type->kind == TYPE_REAL)
        return;
    token_stream outer = in->stream;
    const char *text = parser_print(in->parser, cursor);
    in->stream = (token_stream){.tokens = tokens_split(in->arena, text)};
    variable->initializer = import_initializer(in, cursor);
    in->stream = outer;
}

c_variable *import_variable(importer *in, CXCursor cursor) {
    void **known = find_declaration(in, cursor);
    if (*known)
        return *known;
    c_variable *variable = *known = TW_NEW(in->arena, c_variable, 1);
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (!clang_Cursor_isNull(definition))
        cursor = definition;
    variable->name = parser_keep(in->parser, clang_getCursorSpelling(cursor));
    if (clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        variable->order = import_place(in, cursor).end;
    import_lengths(in, cursor);
    variable->type = import_named_lengths(in, cursor, import_type(in, clang_getCursorType(cursor)));
    variable->is_per_thread = clang_getCursorTLSKind(cursor) != CXTLS_None;
    if (cursor.kind == CXCursor_ParmDecl)
        variable->type = parameter_type(in, variable->type);
    else if (clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1)
        import_static(in, variable, cursor);
    return variable;
}

c_member *import_field(importer *in, CXCursor field) {
    void **known = find_declaration(in, field);
    if (!*known)
        *known = TW_COPY(in->arena, &(c_member){.is_bit_field = clang_Cursor_isBitField(field)}, 1);
    return *known;
}

c_constant *import_enumerator(importer *in, CXCursor cursor) {
    void **known = find_declaration(in, cursor);
    if (*known)
        return *known;
    c_constant *constant = *known = TW_NEW(in->arena, c_constant, 1);
    constant->name = parser_keep(in->parser, clang_getCursorSpelling(cursor));
    constant->is_enumerator = true;
    if (clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        constant->order = import_place(in, cursor).end;
    return constant;
}

void import_declare(importer *in, CXCursor cursor) {
    if (!in->parser->keeps_names)
        return;
    bool is_variable = cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl;
    c_scope added = {parser_keep(in->parser, clang_getCursorSpelling(cursor)),
                     is_variable ? import_variable(in, cursor) : NULL, in->scope};
    in->scope = TW_COPY(in->arena, &added, 1);
    cursor_list children = import_children(in, cursor);
    for (int k = 0; k < children.count && cursor.kind == CXCursor_EnumDecl; k++)
        import_declare(in, children.items[k]);
}

c_function *import_function(importer *in, CXCursor cursor) {
    void **known = find_declaration(in, cursor);
    if (*known)
        return *known;
    c_function *function = *known = TW_NEW(in->arena, c_function, 1);
    function->name = parser_keep(in->parser, clang_getCursorSpelling(cursor));
    function->is_external = clang_getCursorLinkage(cursor) == CXLinkage_External;
    cursor_list children = import_children(in, cursor);
    for (int k = 0; k < children.count; k++) {
        function->is_declared_const |= children.items[k].kind == CXCursor_ConstAttr;
        function->is_declared_pure |=
            function->is_declared_const || children.items[k].kind == CXCursor_PureAttr;
    }
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(definition)))
        definition = clang_getNullCursor();
    *TW_APPEND(in->arena, in->definitions.items, in->definitions.count) = definition;
    *TW_APPEND(in->arena, in->file->functions, in->file->function_count) = function;
    return function;
}

/* A stream at the brace that opens a printed function's body. */
static token_stream body_stream(importer *in, const char *text) {
    token_stream stream = {.tokens = tokens_split(in->arena, text)};
    int last = stream.tokens.count - 1;
    while (last > 0 && !token_is(&stream.tokens.items[last], "}"))
        last--;
    stream.next = last > 0 ? stream.tokens.items[last].partner : 0;
    return stream;
}

static bool have_same_tokens(token_stream a, token_stream b) {
    if (a.tokens.count - a.next != b.tokens.count - b.next)
        return false;
    for (; a.next < a.tokens.count; a.next++, b.next++)
        if (*stream_peek(&a)->text.begin != *stream_peek(&b)->text.begin)
            return false;
    return true;
}

static void import_definition(importer *in, c_function *function, CXCursor cursor) {
    in->types = NULL;
    in->lengths = NULL;
    in->scope = NULL;
    in->stream = body_stream(in, parser_print(in->parser, cursor));
    const char *with_pragmas = parser_print_with_openmp(in->parser, function->name);
    if (with_pragmas) {
        token_stream stream = body_stream(in, with_pragmas);
        function->has_unread_pragmas = !have_same_tokens(in->stream, stream);
        if (!function->has_unread_pragmas)
            in->stream = stream;
    }
    for (int k = 0; k < clang_Cursor_getNumArguments(cursor); k++) {
        c_variable *parameter = import_variable(in, clang_Cursor_getArgument(cursor, k));
        parameter->owner = function;
        parameter->position = k;
        import_declare(in, clang_Cursor_getArgument(cursor, k));
        *TW_APPEND(in->arena, function->parameters, function->parameter_count) = parameter;
    }
    cursor_list children = import_children(in, cursor);
    for (int k = 0; k < children.count; k++)
        if (children.items[k].kind == CXCursor_CompoundStmt)
            function->body = import_statement(in, children.items[k]);
}

c_file *import_file(tw_arena *arena, parser *parsed) {
    importer *in = TW_NEW(arena, importer, 1);
    in->arena = arena;
    in->parser = parsed;
    in->file = TW_NEW(arena, c_file, 1);
    in->file->source = parsed->source;
    cursor_list top = import_children(in, clang_getTranslationUnitCursor(parsed->unit));
    import_top_names(in, top);
    for (int k = 0; k < top.count; k++)
        if (parser_is_own_function(parsed->unit, top.items[k]))
            import_function(in, top.items[k])->is_in_file = true;
    for (int k = 0; k < top.count && parsed->keeps_names;
         k++) /* they may point to other variables */
        if (top.items[k].kind == CXCursor_VarDecl &&
            !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(top.items[k])))
            import_variable(in, top.items[k]);
    for (int k = 0; k < in->definitions.count; k++)
        if (!clang_Cursor_isNull(in->definitions.items[k]))
            import_definition(in, in->file->functions[k], in->definitions.items[k]);
    syntax_survey(arena, in->file);
    return in->file;
}
