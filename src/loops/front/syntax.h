/* A C file as plain data, with its macros expanded and its types and names resolved. */
#ifndef TW_LOOPS_FRONT_SYNTAX_H
#define TW_LOOPS_FRONT_SYNTAX_H

#include "loops/model/model.h"
#include "loops/model/names.h"

typedef struct syntax syntax;

typedef enum type_kind {
    TYPE_OTHER,
    TYPE_INTEGER,
    TYPE_REAL, /* also complex numbers and vectors */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD
} type_kind;

/* A member of a structure type, across all its objects and the whole file. */
typedef struct c_member {
    bool varies;     /* it is changed other than by plain assignments and initializers */
    bool is_exposed; /* a function of another file may set it */
    bool is_bit_field;
    const struct c_type *type; /* as it is declared; null until the member is used */
    int value_count, use_count;
    const syntax **values; /* that it is set to */
    struct member_use {
        const syntax *access;
        const struct c_function *function;
    } * uses;
} c_member;

typedef struct c_field {
    c_member *member;
    const char *name;
    int64_t offset;
    const struct c_type *type;
} c_field;

typedef struct c_type {
    type_kind kind;
    int64_t bytes; /* 0 if it is no constant */
    bool is_unsigned, is_boolean, is_const, is_complex;
    bool is_volatile, is_restrict; /* the first also if it is atomic */
    const char *name;              /* without qualifiers; null for a pointer, an array or no name */
    int lanes;                     /* the numbers in a real type */
    const struct c_type *element;  /* of an array, or of a pointer that is no field */
    syntax *length;                /* of an array, or of a parameter written as one; may be null */
    int field_count;
    c_field *fields;
} c_type;

typedef struct c_variable {
    const char *name;
    const c_type *type;
    unsigned order;   /* of its declaration */
    bool is_static;   /* it outlives a call */
    bool is_external; /* other files can name it */
    bool is_at_top, is_per_thread;
    bool has_parts_set;       /* an element or a member is assigned */
    bool is_pointed_to;       /* a pointer may lead to it, or to a part of it */
    struct c_function *owner; /* of a parameter */
    int position;             /* among the parameters */
    syntax *initializer;      /* of a static variable */
    int assignments;          /* an initializer is one, and taking its address is several */
    const syntax *assigned;   /* the value of the last of them, if that is a plain one */
    struct block *block;      /* the reader's */
} c_variable;

typedef struct c_function {
    const char *name;
    bool is_in_file, is_external, is_declared_pure, is_declared_const;
    bool has_unread_pragmas; /* clang rejects its OpenMP */
    int parameter_count, call_count;
    c_variable **parameters;
    syntax *body; /* null if it is defined elsewhere */
    const syntax **calls;
    /* For the reader, when it inlines the function: */
    bool is_running;
    c_variable *result;
} c_function;

/* A name that the user has given to a constant: a macro or an enumerator. */
typedef struct c_constant {
    const char *name;
    bool is_enumerator;
    unsigned order; /* where in the file it is defined, or its header is included */
} c_constant;

/* What a function has declared so far, the latest first. */
typedef struct c_scope {
    const char *name;
    const c_variable *variable; /* null for a type or the like */
    const struct c_scope *outer;
} c_scope;

/* Each comment names the parts. Those in brackets may be null. */
typedef enum syntax_kind {
    SYNTAX_NUMBER,
    SYNTAX_CONSTANT, /* any other literal */
    SYNTAX_VARIABLE,
    SYNTAX_INDEX,       /* pointer, index */
    SYNTAX_MEMBER,      /* record; `number` is the offset */
    SYNTAX_DEREFERENCE, /* pointer */
    SYNTAX_ADDRESS,     /* operand */
    SYNTAX_UNARY,       /* operand */
    SYNTAX_BINARY,      /* left, right */
    SYNTAX_ASSIGN,      /* target, value; also ++ and -- */
    SYNTAX_SELECT,      /* condition, then, else */
    SYNTAX_CAST,        /* operand */
    SYNTAX_SIZEOF,      /* operand, where its size is no constant */
    SYNTAX_CALL,        /* arguments; `function` is null for a call through a pointer */
    SYNTAX_LIST,        /* initializers */
    SYNTAX_BLOCK_VALUE, /* block: ({ ... }) */
    SYNTAX_OPAQUE,      /* whatever could be made out */
    SYNTAX_BLOCK,       /* statements; from here on, nothing has a value */
    SYNTAX_DECLARE,     /* [initializer] */
    SYNTAX_IF,          /* condition, then, [else] */
    SYNTAX_LOOP,        /* see below */
    SYNTAX_ONCE,        /* body: do { ... } while (0) */
    SYNTAX_SWITCH,      /* value, body */
    SYNTAX_CASE,        /* statement, [value], [last value] */
    SYNTAX_LABEL,       /* statement */
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_RETURN, /* [value] */
    SYNTAX_GOTO
} syntax_kind;

enum { LOOP_START, LOOP_CONDITION, LOOP_BODY, LOOP_NEXT, LOOP_PARTS };

typedef enum c_operator {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_GREATER,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_COMMA,
    OP_NOT,
    OP_COMPLEMENT,
    OP_EXTREME /* no operator of C: a minimum or maximum */
} c_operator;

typedef struct span {
    const char *begin, *end;
} span;

struct syntax {
    syntax_kind kind;
    c_operator op;
    const c_type *type;
    tw_place place;
    span printed; /* as clang prints it */
    span pragmas; /* the lines before a statement */
    int count;
    syntax **parts;
    int64_t number;
    const char *name;       /* of a member */
    const char *designator; /* of an initializer: the x of `.x = 1` */
    c_variable *variable;
    c_member *member;
    c_function *function;
    bool is_postfix, is_explicit, tests_last;
    /* Only where the file is read to be written anew: */
    const char *spelling;       /* of a number, as the source has it */
    const c_constant *constant; /* of a cast that only gives its operand this name */
    const c_scope *scope;       /* of a loop */
    bool declares_more;         /* a block of declarations has a type or a static variable */
    bool is_converted;          /* so it is read, not written */
    int height;                 /* of the loops in it, itself included */
    /* The reader's: the length that an array got when it was declared, and what a loop changes. */
    const tw_expr *declared_length;
    struct changes *changes;
};

typedef struct c_file {
    const char *source;
    bool has_main; /* so it is taken to be the whole program */
    int function_count, static_count;
    c_function **functions;
    c_variable **statics;
    /* Only where it is read to be written anew: */
    bool has_macros, has_constants; /* the latter also for enumerators */
    bool ignores_errno;             /* by the flags, so that a square root is one instruction */
    const tw_names *names;          /* all at the top level, and all macros */
    const tw_names *macros;         /* but for those of system headers */
    bool predates_c99;              /* by the flags */
    int alias_count;
    struct c_alias { /* for an arithmetic type, or a macro for a constant that is no single operand
                      */
        const char *name, *meaning;
        bool is_type;
        unsigned order;
    } * aliases;
} c_file;

/* Records who assigns each variable and member, and who calls each function. */
void syntax_survey(tw_arena *arena, c_file *file);

/* With braces left out, an initializer's items no longer pair off with elements or fields. */
bool syntax_pairs_off(const c_type *type, const syntax *list);

/* The field that an item initializes, given that of the item before or -1; it may be none. */
int syntax_next_field(const c_type *record, const syntax *item, int previous);

bool syntax_equal(const syntax *a, const syntax *b);

/* Whether `test` holds for any node of a tree, which may be null. */
bool syntax_any(const syntax *tree, bool (*test)(const syntax *, void *), void *context);

/* The variable that this very node declares, assigns or takes the address of, or null. */
c_variable *syntax_changed_variable(const syntax *node);

const syntax *syntax_without_casts(const syntax *e);

bool syntax_is_kind(const syntax *e, void *kind);
/* Whether a tree, which may be null, has a node of this kind. */
static inline bool syntax_has(const syntax *tree, syntax_kind kind) {
    return syntax_any(tree, syntax_is_kind, &kind);
}

/* Whether a tree declares or assigns a variable, or takes its address. */
bool syntax_changes(const syntax *tree, const c_variable *variable);
bool syntax_mentions(const syntax *tree, const c_variable *variable);

/* On one line, as the source spells it, or as clang does where a macro hides it. */
const char *syntax_text(tw_arena *arena, const c_file *file, const syntax *e);

static inline const c_type *type_innermost(const c_type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

static inline bool type_is_tracked(const c_type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER;
}

#endif
