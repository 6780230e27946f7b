#include "loops/front/import.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 12000 };

static const char *const spellings[] = {
    [OP_ADD] = "+",       [OP_SUBTRACT] = "-",    [OP_MULTIPLY] = "*",     [OP_DIVIDE] = "/",
    [OP_REMAINDER] = "%", [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>", [OP_BIT_AND] = "&",
    [OP_BIT_OR] = "|",    [OP_BIT_XOR] = "^",     [OP_LESS] = "<",         [OP_GREATER] = ">",
    [OP_AT_MOST] = "<=",  [OP_AT_LEAST] = ">=",   [OP_EQUAL] = "==",       [OP_UNEQUAL] = "!=",
    [OP_AND] = "&&",      [OP_OR] = "||",         [OP_COMMA] = ",",        [OP_NOT] = "!",
    [OP_COMPLEMENT] = "~"};

static c_operator operator_spelled(span text) {
    for (c_operator op = OP_ADD; op <= OP_COMPLEMENT; op++)
        if (token_is(&(token){.text = text}, spellings[op]))
            return op;
    return OP_NONE;
}

static span take_token(importer *in) {
    span text = stream_peek(&in->stream)->text;
    stream_seek(&in->stream, in->stream.next + 1);
    return text;
}

static syntax *node_around(importer *in, syntax_kind kind, syntax *part) {
    syntax *node = import_node(in, kind, 1);
    node->parts[0] = part;
    return node;
}

syntax *import_opaque(importer *in, CXCursor cursor) {
    cursor_list children = import_children(in, cursor);
    token_stream outer = in->stream;
    in->stream = (token_stream){.tokens = tokens_split(in->arena, "")};
    syntax *node = import_node(in, SYNTAX_OPAQUE, children.count);
    for (int k = 0; k < children.count; k++)
        if (clang_isExpression(children.items[k].kind))
            node->parts[k] = import_expression(in, children.items[k]);
    in->stream = outer;
    return node;
}

static syntax *evaluated(importer *in, CXCursor cursor) {
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_integer = result && clang_EvalResult_getKind(result) == CXEval_Int;
    int64_t number = is_integer ? clang_EvalResult_getAsLongLong(result) : 0;
    if (result && cursor.kind == CXCursor_FloatingLiteral) { /* 2.0 may be part of a bound */
        double real = clang_EvalResult_getAsDouble(result);
        is_integer = real < INT32_MAX && real == floor(real);
        number = is_integer ? (int64_t)real : 0;
    }
    if (result)
        clang_EvalResult_dispose(result);
    syntax *node = import_node(in, is_integer ? SYNTAX_NUMBER : SYNTAX_CONSTANT, 0);
    node->number = number;
    return node;
}

static syntax *import_integer(importer *in, CXCursor cursor) {
    syntax *node = evaluated(in, cursor);
    in->stream.is_lost |= (int64_t)strtoull(take_token(in).begin, NULL, 10) != node->number;
    return node;
}

static syntax *import_name(importer *in, CXCursor cursor) {
    CXCursor named = clang_getCursorReferenced(cursor);
    if (named.kind != CXCursor_VarDecl && named.kind != CXCursor_ParmDecl) {
        stream_expect(&in->stream, parser_keep(in->parser, clang_getCursorSpelling(cursor)));
        if (named.kind != CXCursor_FunctionDecl)
            return evaluated(in, cursor);
        syntax *node = import_node(in, SYNTAX_CONSTANT, 0);
        node->function = import_function(in, named);
        return node;
    }
    syntax *node = import_node(in, SYNTAX_VARIABLE, 0);
    node->variable = import_variable(in, named);
    stream_expect(&in->stream, node->variable->name);
    return node;
}

static bool points(const syntax *e) {
    return e->type->kind == TYPE_POINTER || e->type->kind == TYPE_ARRAY;
}

static syntax *import_index(importer *in, cursor_list children) {
    syntax *left = import_expression(in, children.items[0]);
    stream_expect(&in->stream, "[");
    syntax *right = import_expression(in, children.items[1]);
    stream_expect(&in->stream, "]");
    syntax *node = import_node(in, SYNTAX_INDEX, 2);
    node->parts[0] = points(right) ? right : left;
    node->parts[1] = points(right) ? left : right;
    return node;
}

/* Anonymous structures are not printed, and their members count as those of the outer one. */
static CXCursor named_base(importer *in, CXCursor base) {
    while (base.kind == CXCursor_MemberRefExpr &&
           clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(clang_getCursorType(base))))
        base = import_children(in, base).items[0];
    return base;
}

static syntax *import_member(importer *in, CXCursor cursor, CXCursor base) {
    base = named_base(in, base);
    syntax *record = import_expression(in, base);
    CXType type = clang_getCanonicalType(clang_getCursorType(base));
    if (stream_accept(&in->stream, "->") && points(record)) {
        type =
            type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getElementType(type);
        record = node_around(in, SYNTAX_DEREFERENCE, record);
        record->type = import_type(in, type);
    } else {
        stream_expect(&in->stream, ".");
    }
    syntax *node = node_around(in, SYNTAX_MEMBER, record);
    node->name = parser_keep(in->parser, clang_getCursorSpelling(cursor));
    node->member = import_field(in, clang_getCursorReferenced(cursor));
    if (!node->member->type && in->parser->keeps_names) {
        CXCursor field = clang_getCursorReferenced(cursor);
        node->member->type =
            import_named_lengths(in, field, import_type(in, clang_getCursorType(field)));
    }
    stream_expect(&in->stream, node->name);
    int64_t bits = clang_Type_getOffsetOf(type, node->name);
    in->stream.is_lost |= bits < 0;
    node->number = bits / 8;
    return node;
}

static syntax *increment(importer *in, syntax *target, span op, bool is_postfix) {
    syntax *node = import_node(in, SYNTAX_ASSIGN, 2);
    node->op = *op.begin == '+' ? OP_ADD : OP_SUBTRACT;
    node->is_postfix = is_postfix;
    node->parts[0] = target;
    node->parts[1] = import_node(in, SYNTAX_NUMBER, 0);
    node->parts[1]->number = 1;
    return node;
}

static syntax *import_unary(importer *in, CXCursor cursor, CXCursor child) {
    if (clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(cursor)),
                             clang_getRangeStart(clang_getCursorExtent(child)))) {
        syntax *target = import_expression(in, child);
        return increment(in, target, take_token(in), true);
    }
    token op = {.text = take_token(in)};
    syntax *operand = import_expression(in, child);
    if (token_is(&op, "++") || token_is(&op, "--"))
        return increment(in, operand, op.text, false);
    if (token_is(&op, "__extension__"))
        return operand;
    if (token_is(&op, "*") || token_is(&op, "&"))
        return node_around(in, token_is(&op, "*") ? SYNTAX_DEREFERENCE : SYNTAX_ADDRESS, operand);
    syntax *node = node_around(in, SYNTAX_UNARY, operand);
    node->op = operator_spelled(op.text); /* none for __real and __imag */
    return node;
}

static syntax *import_binary(importer *in, CXCursor cursor, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_BINARY, 2);
    node->parts[0] = import_expression(in, children.items[0]);
    span op = take_token(in);
    bool is_plain = token_is(&(token){.text = op}, "=");
    if (is_plain || (cursor.kind == CXCursor_CompoundAssignOperator && op.end > op.begin)) {
        node->kind = SYNTAX_ASSIGN;
        op.end--;
    }
    node->op = operator_spelled(op);
    in->stream.is_lost |= !is_plain && node->op == OP_NONE;
    node->parts[1] = import_expression(in, children.items[1]);
    return node;
}

static syntax *import_select(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_SELECT, 3);
    for (int k = 0; k < 3; k++) {
        if (k)
            stream_expect(&in->stream, k == 1 ? "?" : ":");
        node->parts[k] = import_expression(in, children.items[k]);
    }
    return node;
}

static syntax *import_call(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_CALL, children.count - 1);
    const syntax *callee = syntax_without_casts(import_expression(in, children.items[0]));
    node->function = callee->kind == SYNTAX_CONSTANT ? callee->function : NULL;
    stream_expect(&in->stream, "(");
    for (int k = 0; k < node->count; k++) {
        node->parts[k] = import_expression(in, children.items[k + 1]);
        stream_accept(&in->stream, ",");
    }
    stream_expect(&in->stream, ")");
    return node;
}

static syntax *import_list_item(importer *in, CXCursor cursor) {
    cursor_list parts = import_children(in, cursor);
    const char *designator = NULL;
    if (parts.count == 2 && parts.items[0].kind == CXCursor_MemberRef) {
        designator = parser_keep(in->parser, clang_getCursorSpelling(parts.items[0]));
        stream_seek(&in->stream, stream_find(&in->stream, "=:") + 1);
        cursor = parts.items[1];
    }
    syntax *item = import_expression_until(in, cursor, stream_find(&in->stream, ","));
    item->designator = designator;
    return item;
}

static syntax *import_list(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_LIST, children.count);
    stream_expect(&in->stream, "{");
    for (int k = 0; k < children.count; k++) {
        node->parts[k] = import_list_item(in, children.items[k]);
        stream_accept(&in->stream, ",");
    }
    stream_expect(&in->stream, "}");
    return node;
}

static syntax *import_cast(importer *in, CXCursor cursor, CXCursor operand) {
    import_lengths(in, cursor);
    stream_skip(&in->stream);
    syntax *node = node_around(in, SYNTAX_CAST, import_expression(in, operand));
    node->is_explicit = true;
    return node;
}

/* clang prints sizeof(type) without a space, and sizeof (expression) with one. */
static syntax *import_sizeof(importer *in, CXCursor cursor, cursor_list children) {
    syntax *node = evaluated(in, cursor);
    bool is_size = token_is(stream_peek(&in->stream), "sizeof");
    if (*take_token(in).end != ' ' || !children.count) {
        stream_skip(&in->stream);
        return node;
    }
    syntax *operand = import_expression(in, children.items[children.count - 1]);
    bool may_have_names = is_size && in->file->has_constants && operand->type->kind == TYPE_ARRAY;
    return node->kind == SYNTAX_NUMBER && !may_have_names ? node
                                                          : node_around(in, SYNTAX_SIZEOF, operand);
}

/* offsetof, va_arg, _Generic and the like: a word and a pair of brackets. */
static syntax *import_builtin(importer *in, CXCursor cursor) {
    stream_skip(&in->stream);
    stream_skip(&in->stream);
    syntax *node = evaluated(in, cursor);
    return node->kind == SYNTAX_NUMBER ? node : import_opaque(in, cursor);
}

static syntax *import_unexposed(importer *in, CXCursor cursor, cursor_list children) {
    if (children.count != 1 ||
        !clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0])))
        return import_builtin(in, cursor);
    syntax *operand = import_expression(in, children.items[0]);
    const c_type *from = operand->type, *to = import_type(in, clang_getCursorType(cursor));
    operand->is_converted = true;
    bool is_same = from->kind == to->kind && from->bytes == to->bytes &&
                   from->is_boolean == to->is_boolean && from->is_unsigned == to->is_unsigned &&
                   from->element == to->element;
    bool decays = points(operand) && to->element && from->element->bytes == to->element->bytes;
    return is_same || decays ? operand : node_around(in, SYNTAX_CAST, operand);
}

static syntax *import_bracketed(importer *in, CXCursor cursor, CXCursor inside) {
    stream_expect(&in->stream, "(");
    syntax *node = cursor.kind == CXCursor_ParenExpr
                       ? import_expression(in, inside)
                       : node_around(in, SYNTAX_BLOCK_VALUE, import_statement(in, inside));
    stream_expect(&in->stream, ")");
    return node;
}

static syntax *import_by_kind(importer *in, CXCursor cursor) {
    cursor_list children = import_children(in, cursor);
    CXCursor last = children.count ? children.items[children.count - 1] : clang_getNullCursor();
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
        return import_integer(in, cursor);
    case CXCursor_CharacterLiteral:
    case CXCursor_FloatingLiteral:
        take_token(in);
        return evaluated(in, cursor);
    case CXCursor_ImaginaryLiteral:
    case CXCursor_StringLiteral:
        take_token(in);
        return import_node(in, SYNTAX_CONSTANT, 0);
    case CXCursor_DeclRefExpr:
        return import_name(in, cursor);
    case CXCursor_ParenExpr:
    case CXCursor_StmtExpr:
        return import_bracketed(in, cursor, last);
    case CXCursor_ArraySubscriptExpr:
        return import_index(in, children);
    case CXCursor_MemberRefExpr:
        return import_member(in, cursor, last);
    case CXCursor_UnaryOperator:
        return import_unary(in, cursor, last);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return import_binary(in, cursor, children);
    case CXCursor_ConditionalOperator:
        return import_select(in, children);
    case CXCursor_CallExpr:
        return import_call(in, children);
    case CXCursor_InitListExpr:
        return import_list(in, children);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return import_cast(in, cursor, last);
    case CXCursor_UnaryExpr:
        return import_sizeof(in, cursor, children);
    default:
        return import_unexposed(in, cursor, children);
    }
}

/* Asking clang would take time in proportion to the length of a sum, for each of its terms. */
static tw_place place_between(tw_place first, tw_place last) {
    if (last.end > first.end) {
        first.end = last.end;
        first.last_line = last.last_line;
    }
    return first;
}

/* clang's type of an array has lost the names in its length, which the declaration's has. */
static const c_type *type_of(importer *in, const syntax *node, CXCursor cursor) {
    if (node->variable)
        return node->variable->type;
    const c_type *type = import_type(in, clang_getCursorType(cursor)), *declared = NULL;
    if (node->kind == SYNTAX_MEMBER)
        declared = node->member->type;
    else if (node->kind == SYNTAX_INDEX || node->kind == SYNTAX_DEREFERENCE)
        declared = node->parts[0]->type->element;
    else if (node->kind == SYNTAX_BINARY && type->element && node->op != OP_COMMA)
        declared = node->parts[!points(node->parts[0])]->type;
    bool has_rows = type->element && declared && declared->element &&
                    (type->kind == TYPE_ARRAY || type->element->kind == TYPE_ARRAY);
    if (!has_rows || !in->parser->keeps_names)
        return type;
    c_type *named = TW_COPY(in->arena, type, 1);
    named->element = declared->element;
    named->length = type->length ? declared->length : NULL;
    return named;
}

static void describe(importer *in, syntax *node, CXCursor cursor, span printed) {
    node->printed = printed;
    node->type = type_of(in, node, cursor);
    node->place = node->kind == SYNTAX_BINARY
                      ? place_between(node->parts[0]->place, node->parts[1]->place)
                      : import_place(in, cursor);
    for (int k = 0; k < node->count; k++)
        if (node->parts[k] && node->parts[k]->height > node->height)
            node->height = node->parts[k]->height;
}

syntax *import_expression(importer *in, CXCursor cursor) {
    if (in->depth >= DEEPEST || !clang_isExpression(cursor.kind)) {
        in->stream.is_lost = true;
        return import_node(in, SYNTAX_OPAQUE, 0);
    }
    int first = in->stream.next;
    in->depth++;
    syntax *node = import_by_kind(in, cursor);
    in->depth--;
    span printed = stream_since(&in->stream, first);
    if (!node->printed.begin) /* else it is brackets, or a conversion that changes nothing */
        describe(in, node, cursor, printed);
    syntax *named = import_named(in, cursor, node);
    if (named != node)
        named->printed = printed;
    return named;
}

syntax *import_expression_until(importer *in, CXCursor cursor, int end) {
    bool was_lost = in->stream.is_lost;
    in->stream.is_lost = false;
    syntax *node = import_expression(in, cursor);
    /* A declaration's attributes may be printed after its initializer. */
    while (stream_accept(&in->stream, "__attribute__"))
        stream_skip(&in->stream);
    if (in->stream.is_lost || in->stream.next != end)
        node = node_around(in, SYNTAX_OPAQUE, node);
    in->stream.is_lost = was_lost;
    stream_seek(&in->stream, end);
    return node;
}
