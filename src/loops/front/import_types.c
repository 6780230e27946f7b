#include "loops/front/import.h"

#include <string.h>

enum { MOST_FIELDS = 64, MOST_CANDIDATES = 200 };

typedef struct known_type {
    CXType key;
    const c_type *type;
    struct known_type *next;
} known_type;

typedef struct length_candidate {
    CXCursor cursor;
    const char *text; /* that it was found to match, */
    syntax *length;   /* and what it then became */
    struct length_candidate *next;
} length_candidate;

void import_lengths(importer *in, CXCursor cursor) {
    cursor_list children = import_children(in, cursor);
    CXCursor value = clang_Cursor_getVarDeclInitializer(cursor);
    int count = children.count - (clang_isExpression(cursor.kind) || !clang_Cursor_isNull(value));
    for (int k = 0; k < count; k++) {
        if (!clang_isExpression(children.items[k].kind))
            continue;
        length_candidate *added = TW_NEW(in->arena, length_candidate, 1);
        *added = (length_candidate){.cursor = children.items[k], .next = in->lengths};
        in->lengths = added;
    }
}

/* A type gives its length only as text. The latest expression that reads the same is the one. */
static syntax *variable_length(importer *in, CXType type) {
    const char *spelling = parser_keep(in->parser, clang_getTypeSpelling(type));
    const char *text = strchr(spelling, '[');
    token_stream outer = in->stream;
    token_stream start = {.tokens = tokens_split(in->arena, text ? text : "")};
    int end = stream_peek(&start)->partner;
    stream_expect(&start, "[");
    while (stream_accept(&start, "restrict") || stream_accept(&start, "__restrict") ||
           stream_accept(&start, "const") || stream_accept(&start, "static"))
        continue;
    text =
        tw_arena_print(in->arena, "%.*s",
                       (int)(start.tokens.items[end].text.begin - stream_peek(&start)->text.begin),
                       stream_peek(&start)->text.begin);
    syntax *found = NULL;
    length_candidate *all = in->lengths, *c = all;
    for (int k = 0; c && !found && k < MOST_CANDIDATES; c = c->next, k++) {
        if (!c->length) {
            in->stream = start;
            in->lengths = c->next;
            syntax *length = import_expression_until(in, c->cursor, end);
            c->length = length->kind == SYNTAX_OPAQUE ? NULL : length;
            c->text = text;
        }
        found = strcmp(c->text, text) ? NULL : c->length;
    }
    in->lengths = all;
    in->stream = outer;
    return found;
}

static void fill_array(importer *in, c_type *array, CXType type) {
    array->kind = TYPE_ARRAY;
    array->element = import_type(in, clang_getArrayElementType(type));
    array->is_const |= array->element->is_const;
    array->is_volatile |= array->element->is_volatile;
    if (type.kind == CXType_VariableArray) {
        array->length = variable_length(in, type);
    } else if (type.kind == CXType_ConstantArray) {
        array->length = import_node(in, SYNTAX_NUMBER, 0);
        array->length->number = clang_getArraySize(type);
        array->bytes = array->length->number * array->element->bytes;
    }
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
    cursor_list *list = data;
    list->items[list->count++] = field;
    return list->count < MOST_FIELDS ? CXVisit_Continue : CXVisit_Break;
}

/* Pointers among the fields are not followed, or one type could bring in a whole program's. */
static void fill_record(importer *in, c_type *record, CXType type) {
    static const c_type pointer = {.kind = TYPE_POINTER, .bytes = sizeof(void *)};
    cursor_list fields = {.items = TW_NEW(in->arena, CXCursor, MOST_FIELDS)};
    clang_Type_visitFields(type, add_field, &fields);
    record->kind = TYPE_RECORD;
    for (int k = 0; k < fields.count; k++) {
        CXType own = clang_getCanonicalType(clang_getCursorType(fields.items[k]));
        c_field field = {import_field(in, fields.items[k]),
                         parser_keep(in->parser, clang_getCursorSpelling(fields.items[k])),
                         clang_Cursor_getOffsetOfField(fields.items[k]) / 8,
                         own.kind == CXType_Pointer ? &pointer : import_type(in, own)};
        *TW_APPEND(in->arena, record->fields, record->field_count) = field;
    }
}

static bool is_real(enum CXTypeKind kind) {
    return kind == CXType_Float || kind == CXType_Double || kind == CXType_LongDouble ||
           kind == CXType_Float128 || kind == CXType_Half || kind == CXType_Float16;
}

static const char *type_name(importer *in, CXType type) {
    const char *name = parser_keep(in->parser, clang_getTypeSpelling(type));
    if (strstr(name, "(unnamed") || strstr(name, "(anonymous"))
        return NULL;
    const char *qualifier = strstr(name, " const"); /* a vector has it at the end */
    if (qualifier && !qualifier[strlen(" const")])
        return tw_arena_print(in->arena, "%.*s", (int)(qualifier - name), name);
    return strncmp(name, "const ", strlen("const ")) ? name : name + strlen("const ");
}

static void fill_type(importer *in, c_type *made, CXType type) {
    enum CXTypeKind kind = type.kind;
    made->is_const = clang_isConstQualifiedType(type);
    made->is_volatile = clang_isVolatileQualifiedType(type) || kind == CXType_Atomic;
    made->is_restrict = clang_isRestrictQualifiedType(type);
    if (kind == CXType_ConstantArray || kind == CXType_VariableArray ||
        kind == CXType_IncompleteArray) {
        fill_array(in, made, type);
        return;
    }
    if (in->parser->keeps_names && kind != CXType_Pointer && kind != CXType_FunctionProto &&
        kind != CXType_FunctionNoProto)
        made->name = type_name(in, type);
    bool has_size = kind != CXType_Invalid && kind != CXType_Unexposed && kind != CXType_Void;
    int64_t bytes = has_size ? clang_Type_getSizeOf(type) : 1;
    made->bytes = bytes > 0 ? bytes : 0;
    if ((kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum) {
        made->kind = TYPE_INTEGER;
        made->is_boolean = kind == CXType_Bool;
        made->is_unsigned = kind <= CXType_UInt128;
    } else if (kind == CXType_Pointer) {
        made->kind = TYPE_POINTER;
        made->element = import_type(in, clang_getPointeeType(type));
    } else if (kind == CXType_Record) {
        fill_record(in, made, type);
    } else if (is_real(kind) || is_real(clang_getElementType(type).kind)) {
        made->kind = TYPE_REAL;
        made->is_complex = kind == CXType_Complex;
        made->lanes = is_real(kind) ? 1 : made->is_complex ? 2 : (int)clang_getNumElements(type);
    }
}

const c_type *import_type(importer *in, CXType type) {
    type = clang_getCanonicalType(type);
    for (const known_type *k = in->types; k; k = k->next)
        if (clang_equalTypes(k->key, type))
            return k->type;
    c_type *made = TW_NEW(in->arena, c_type, 1);
    known_type *known = TW_NEW(in->arena, known_type, 1);
    *known = (known_type){type, made, in->types};
    in->types = known;
    fill_type(in, made, type);
    return made;
}
