#include "loops/front/import.h"

static syntax *import_until_mark(importer *in, CXCursor cursor, const char *marks) {
    syntax *node = import_expression_until(in, cursor, stream_find(&in->stream, marks));
    stream_seek(&in->stream, in->stream.next + 1);
    return node;
}

/* `keyword (expression)` */
static syntax *import_heading(importer *in, const char *keyword, CXCursor expression) {
    stream_expect(&in->stream, keyword);
    stream_expect(&in->stream, "(");
    return import_until_mark(in, expression, "");
}

static void skip_statement(importer *in) {
    stream_seek(&in->stream, stream_find(&in->stream, ";"));
    stream_accept(&in->stream, ";");
}

static syntax *import_block(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_BLOCK, children.count);
    int end = stream_peek(&in->stream)->partner;
    stream_expect(&in->stream, "{");
    for (int k = 0; k < children.count; k++)
        node->parts[k] = import_statement(in, children.items[k]);
    stream_seek(&in->stream, end + 1);
    return node;
}

syntax *import_initializer(importer *in, CXCursor declaration) {
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    if (clang_Cursor_isNull(value))
        return NULL;
    stream_seek(&in->stream, stream_find(&in->stream, "=;"));
    stream_accept(&in->stream, "=");
    return import_expression_until(in, value, stream_find(&in->stream, ",;"));
}

static syntax *import_declarations(importer *in, cursor_list children) {
    syntax *group = import_node(in, SYNTAX_BLOCK, children.count);
    for (int k = 0; k < children.count; k++) {
        CXCursor cursor = children.items[k];
        import_declare(in, cursor);
        group->declares_more |=
            cursor.kind != CXCursor_VarDecl || import_variable(in, cursor)->is_static;
        if (cursor.kind != CXCursor_VarDecl) {
            import_lengths(in, cursor);
            continue;
        }
        syntax *node = import_node(in, SYNTAX_DECLARE, 1);
        node->variable = import_variable(in, cursor);
        node->type = node->variable->type;
        node->parts[0] = import_initializer(in, cursor);
        group->parts[k] = node->variable->is_static ? NULL : node;
    }
    skip_statement(in);
    return group;
}

static syntax *import_if(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_IF, 3);
    node->parts[0] = import_heading(in, "if", children.items[0]);
    node->parts[1] = import_statement(in, children.items[1]);
    if (children.count > 2) {
        stream_expect(&in->stream, "else");
        node->parts[2] = import_statement(in, children.items[2]);
    }
    return node;
}

static bool is_beyond_counting(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_INDEX || e->kind == SYNTAX_DEREFERENCE || e->kind == SYNTAX_CALL ||
           e->kind == SYNTAX_ASSIGN || e->type->kind == TYPE_REAL;
}

/* `if (i >= n) break;` at the top of a body is one more part of the loop's condition. */
static void absorb_leading_break(importer *in, syntax *loop) {
    syntax *body = loop->parts[LOOP_BODY], **condition = &loop->parts[LOOP_CONDITION];
    syntax *first = body->kind == SYNTAX_BLOCK && body->count ? body->parts[0] : NULL;
    if (!first || first->kind != SYNTAX_IF || first->parts[2])
        return;
    const syntax *action = first->parts[1];
    if (action->kind == SYNTAX_BLOCK && action->count == 1 && action->parts[0])
        action = action->parts[0];
    if (action->kind != SYNTAX_BREAK || syntax_any(first->parts[0], is_beyond_counting, NULL))
        return;
    syntax *stays = import_node(in, SYNTAX_UNARY, 1), *both = import_node(in, SYNTAX_BINARY, 2);
    stays->op = OP_NOT;
    stays->parts[0] = first->parts[0];
    both->op = OP_AND;
    both->parts[0] = *condition;
    both->parts[1] = stays;
    *condition = *condition ? both : stays;
    body->parts[0] = NULL;
}

static syntax *import_for(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_LOOP, LOOP_PARTS);
    const CXCursor *child = children.items, *body = child + children.count - 1;
    stream_expect(&in->stream, "for");
    int end = stream_peek(&in->stream)->partner;
    stream_expect(&in->stream, "(");
    if (!stream_accept(&in->stream, ";") && child < body)
        node->parts[LOOP_START] = import_statement(in, *child++);
    if (!stream_accept(&in->stream, ";") && child < body)
        node->parts[LOOP_CONDITION] = import_until_mark(in, *child++, ";");
    if (child < body)
        node->parts[LOOP_NEXT] = import_expression_until(in, *child, end);
    stream_seek(&in->stream, end + 1);
    node->parts[LOOP_BODY] = import_statement(in, *body);
    absorb_leading_break(in, node);
    return node;
}

static syntax *import_while(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_LOOP, LOOP_PARTS);
    node->parts[LOOP_CONDITION] = import_heading(in, "while", children.items[0]);
    node->parts[LOOP_BODY] = import_statement(in, children.items[1]);
    absorb_leading_break(in, node);
    return node;
}

static syntax *import_do(importer *in, cursor_list children) {
    stream_expect(&in->stream, "do");
    syntax *body = import_statement(in, children.items[0]);
    syntax *condition = import_heading(in, "while", children.items[1]);
    stream_expect(&in->stream, ";");
    const syntax *bare = syntax_without_casts(condition);
    if (bare->kind == SYNTAX_NUMBER && !bare->number) {
        syntax *once = import_node(in, SYNTAX_ONCE, 1);
        once->parts[0] = body;
        return once;
    }
    syntax *node = import_node(in, SYNTAX_LOOP, LOOP_PARTS);
    node->parts[LOOP_BODY] = body;
    node->parts[LOOP_CONDITION] = condition;
    node->tests_last = true;
    return node;
}

static syntax *import_switch(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_SWITCH, 2);
    node->parts[0] = import_heading(in, "switch", children.items[0]);
    node->parts[1] = import_statement(in, children.items[1]);
    return node;
}

static syntax *import_labelled(importer *in, syntax_kind kind, cursor_list children) {
    syntax *node = import_node(in, kind, 3);
    stream_skip(&in->stream);
    for (int k = 0; kind == SYNTAX_CASE && k < children.count - 1 && k < 2; k++) {
        node->parts[k + 1] = import_expression(in, children.items[k]);
        stream_accept(&in->stream, "...");
    }
    stream_expect(&in->stream, ":");
    node->parts[0] = import_statement(in, children.items[children.count - 1]);
    return node;
}

static syntax *import_return(importer *in, cursor_list children) {
    syntax *node = import_node(in, SYNTAX_RETURN, 1);
    stream_expect(&in->stream, "return");
    if (children.count)
        node->parts[0] =
            import_expression_until(in, children.items[0], stream_find(&in->stream, ";"));
    skip_statement(in);
    return node;
}

/* A statement under an attribute, or under a pragma such as `unroll`. */
static syntax *import_attributed(importer *in, CXCursor statement) {
    while (stream_accept(&in->stream, "__attribute__") || token_is(stream_peek(&in->stream), "["))
        stream_skip(&in->stream);
    return import_statement(in, statement);
}

static syntax *import_simple(importer *in, CXCursor cursor) {
    skip_statement(in);
    switch (cursor.kind) {
    case CXCursor_NullStmt:
        return import_node(in, SYNTAX_BLOCK, 0);
    case CXCursor_BreakStmt:
        return import_node(in, SYNTAX_BREAK, 0);
    case CXCursor_ContinueStmt:
        return import_node(in, SYNTAX_CONTINUE, 0);
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        return import_node(in, SYNTAX_GOTO, 0);
    default:
        return import_opaque(in, cursor);
    }
}

static syntax *import_by_kind(importer *in, CXCursor cursor) {
    cursor_list children = import_children(in, cursor);
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        return import_block(in, children);
    case CXCursor_DeclStmt:
        return import_declarations(in, children);
    case CXCursor_IfStmt:
        return import_if(in, children);
    case CXCursor_ForStmt:
        return import_for(in, children);
    case CXCursor_WhileStmt:
        return import_while(in, children);
    case CXCursor_DoStmt:
        return import_do(in, children);
    case CXCursor_SwitchStmt:
        return import_switch(in, children);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return import_labelled(in, SYNTAX_CASE, children);
    case CXCursor_LabelStmt:
        return import_labelled(in, SYNTAX_LABEL, children);
    case CXCursor_ReturnStmt:
        return import_return(in, children);
    default:
        if (cursor.kind == CXCursor_UnexposedStmt && children.count)
            return import_attributed(in, children.items[children.count - 1]);
        return import_simple(in, cursor);
    }
}

syntax *import_statement(importer *in, CXCursor cursor) {
    tw_place outer = in->place;
    const c_scope *scope = in->scope;
    int first = in->stream.next;
    span pragmas = stream_peek(&in->stream)->pragmas;
    if (cursor.kind != CXCursor_UnexposedStmt)
        in->place = import_place(in, cursor);
    syntax *node = clang_isExpression(cursor.kind) ? import_until_mark(in, cursor, ";")
                                                   : import_by_kind(in, cursor);
    node->pragmas = pragmas;
    if (node->kind == SYNTAX_LOOP) {
        node->printed = stream_since(&in->stream, first);
        node->scope = scope;
    }
    if (cursor.kind != CXCursor_DeclStmt)
        in->scope = scope;
    for (int k = 0; k < node->count; k++) {
        int height = (node->parts[k] ? node->parts[k]->height : 0) + (node->kind == SYNTAX_LOOP);
        if (height > node->height)
            node->height = height;
    }
    in->place = outer;
    return node;
}
