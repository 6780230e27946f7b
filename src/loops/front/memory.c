/* What the reader knows of the contents of memory. */
#include "loops/front/script/exact.h"

#include <string.h>

enum { MOST_ELEMENT_SLOTS = 1000, LONGEST_TABLE = 32 };

static const syntax *static_value(const c_variable *variable) {
    const c_type *type = variable->type;
    bool is_constant = type->kind == TYPE_ARRAY ? type->is_const : variable->assignments == 1;
    return is_constant && type->kind != TYPE_INTEGER ? variable->initializer : NULL;
}

static void initialize_constant(reader *r, const address *at, const c_variable *variable) {
    const syntax *initializer = r->exact ? entry_table(variable) : static_value(variable);
    if (!initializer)
        return;
    bool outer = r->sets_initial;
    r->sets_initial = true;
    memory_initialize(r, at, variable->type, variable->name, initializer);
    r->sets_initial = outer;
}

const address *memory_variable(reader *r, c_variable *variable) {
    if (variable->block)
        return variable->block->start;
    block *b = variable->block = block_new(r, variable->name, variable->order);
    b->variable = variable;
    b->start = address_start(r, b);
    *TW_APPEND(r->arena, r->variables, r->variable_count) = variable;
    if (r->exact)
        entry_meet(r, b);
    if (variable->is_static) {
        b->is_threads_own = false;
        b->bytes = type_bytes(r, variable->type);
    }
    initialize_constant(r, b->start, variable);
    return b->start;
}

/* A member is named by its block, so that all pointers to a structure agree. */
static const char *slot_name(reader *r, const address *at, const char *spelled) {
    if (at->count || (!*at->field && !at->block->variable))
        return spelled;
    return address_member_name(r, at);
}

static slot *find_slot(reader *r, const address *at, const tw_expr *position) {
    slot *s = at->block->slots;
    for (; s; s = s->next, r->work++)
        if (tw_expr_equal(s->position, position) && address_same_row(s->address, at) &&
            !strcmp(s->address->field, at->field))
            break;
    return s;
}

static bool have_same_values(const c_type *a, const c_type *b) {
    return a->bytes == b->bytes && a->is_unsigned == b->is_unsigned;
}

slot *memory_slot(reader *r, const address *at, const c_type *type, const char *name) {
    if (!type_is_tracked(type) || at->why || !at->block || at->block->choice ||
        at->block->is_mark || address_counters(at))
        return NULL;
    const tw_expr *position = address_position(r, at);
    slot *s = find_slot(r, at, position);
    if (s)
        return s->type->kind == type->kind && (!r->exact || have_same_values(s->type, type)) ? s
                                                                                             : NULL;
    bool is_too_late = r->exact && r->depth && !r->trials && !r->sets_initial &&
                       !at->block->is_transient; /* the trials have not seen what changes it */
    if (at->count && (r->element_slot_count >= MOST_ELEMENT_SLOTS || is_too_late))
        return NULL;
    r->element_slot_count += at->count > 0;
    r->slot_count++;
    s = TW_NEW(r->arena, slot, 1);
    *s = (slot){slot_name(r, at, name), type, at, position, .next = at->block->slots};
    sizes_inherit_parameter(r, s);
    if (r->exact)
        *TW_APPEND(r->arena, r->exact->slots.items, r->exact->slots.count) = s;
    return at->block->slots = s;
}

static value initial_value(reader *r, const slot *s) {
    if (s->type->kind == TYPE_INTEGER)
        return value_integer(r->exact ? entry_integer(r, s) : sizes_initial(r, s));
    const address *target = address_follow(r, s->address, s->type, s->name);
    return value_pointer(s->type->length ? address_decay(r, target, s->type) : target);
}

value slot_value(reader *r, slot *s) {
    s->unread = NULL;
    if (!s->current && !s->initial) {
        value *initial = TW_NEW(r->arena, value, 1);
        *initial = initial_value(r, s);
        s->initial = initial;
    }
    return s->current ? *s->current : *s->initial;
}

static bool is_table(const address *at) {
    const tw_expr *extent = at->count == 1 && !at->row_count ? at->terms[0].extent : NULL;
    return extent && extent->op == TW_NUMBER && extent->value > 0 && extent->value <= LONGEST_TABLE;
}

/* Outside a nest, rows are only ever rows, wherever the code has pointed them. */
static value own_pointer(reader *r, const slot *s, value v) {
    if (s->address->count && !is_table(s->address))
        return initial_value(r, s);
    if (value_is_known(v))
        return v;
    if (s->address->count)
        return initial_value(r, s);
    block *own = block_new(r, s->name, s->address->block->order);
    if (value_why(v) == one_of_several || value_why(v) == one_of_unlike)
        own->note = tw_arena_print(r->arena, "%s %s; it is taken to overlap no other array.",
                                   s->name, value_why(v));
    return value_pointer(address_start(r, own));
}

void slot_assign(reader *r, slot *s, value v) {
    bool is_integer = s->type->kind == TYPE_INTEGER;
    if (v.kind != (is_integer ? VALUE_INTEGER : VALUE_POINTER))
        v = value_data(value_why(v));
    bool is_new_size = !r->nest && v.kind == VALUE_DATA;
    if (is_integer)
        v = sizes_assigned(r, s, v);
    else if (!r->nest && !s->address->block->is_transient)
        v = own_pointer(r, s, v);
    if (!r->sets_initial) {
        path_bind(r, s, v);
        s->unread = is_new_size ? s->current : NULL;
        return;
    }
    value *initial = TW_NEW(r->arena, value, 1);
    *initial = v;
    s->initial = value_is_known(v) ? initial : NULL;
}

static const address *in_member(reader *r, const address *at, int member) {
    address *own = TW_NEW(r->arena, address, 1);
    *own = *at;
    own->block = at->block->members[member];
    return own;
}

static value load_from_choice(reader *r, const address *at, const c_type *type, const char *name) {
    int count = at->block->member_count;
    value *loaded = TW_NEW(r->arena, value, count);
    for (int k = 0; k < count; k++)
        loaded[k] = memory_load(r, in_member(r, at, k), type, name);
    return value_of_turn(r, *at->field, at->block->choice, count, loaded);
}

static bool is_constant_table(reader *r, const c_variable *variable) {
    return variable && (r->exact ? entry_table(variable) != NULL : variable->type->is_const);
}

/* A short array whose elements the source has set, such as the offsets of neighbours. */
static bool load_from_table(reader *r, const address *at, value *result) {
    if (!is_table(at))
        return false;
    int count = (int)at->terms[0].extent->value;
    value entries[LONGEST_TABLE];
    for (int k = 0; k < count; k++) {
        address entry = *at;
        entry.terms[0].index = tw_expr_number(r->arena, k);
        slot *s = find_slot(r, &entry, address_position(r, &entry));
        if (!s || !(s->current || (s->initial && is_constant_table(r, at->block->variable))))
            return false;
        entries[k] = slot_value(r, s);
        bool is_new_size = entries[k].kind == VALUE_INTEGER && entries[k].number->op == TW_SIZE &&
                           r->sizes[entries[k].number->value].name == s->name;
        if (is_new_size || (entries[k].kind == VALUE_POINTER && entries[k].address->row_count))
            return false;
    }
    *result = value_choose(r, at->terms[0].index, count, entries);
    return value_is_known(*result);
}

value memory_load(reader *r, const address *at, const c_type *type, const char *name) {
    if (r->exact)
        exact_touch(r, at, type, name);
    if (type->kind == TYPE_RECORD)
        return (value){.kind = VALUE_RECORD, .address = at};
    if (!type_is_tracked(type) || at->why)
        return value_data(at->why);
    if (at->block->choice)
        return load_from_choice(r, at, type, name);
    slot *s = memory_slot(r, at, type, name);
    if (s) {
        value v = slot_value(r, s);
        induction_note_read(s, v);
        return v;
    }
    value entry;
    if (load_from_table(r, at, &entry))
        return entry;
    if (type->kind == TYPE_INTEGER)
        return value_data("is read from an array");
    if (reader_is_recording(r))
        at->block->followed_in = r->nest;
    return value_pointer(address_follow(r, at, type, name));
}

static bool may_overlap(reader *r, const slot *s, const address *at, int64_t bytes,
                        const slot *written) {
    if (r->exact)
        return s != written &&
               (at->why || (at->block->is_mark && (at->count || s->address->count)) ||
                address_may_overlap(r, s->address, s->type->bytes, at, bytes));
    if (s == written || strcmp(s->address->field, at->field) != 0)
        return false;
    return !written || s->position->op != TW_NUMBER || written->position->op != TW_NUMBER ||
           s->position->value == written->position->value;
}

static bool is_set_size(const slot *s) {
    return s->type->kind == TYPE_INTEGER && s->current && s->current != s->unread;
}

/* `at` is null for a write anywhere. */
static void clobber(reader *r, block *b, const address *at, int64_t bytes, const slot *written) {
    if (!b)
        return;
    for (int k = 0; k < b->member_count; k++)
        clobber(r, b->members[k], at, bytes, NULL);
    clobber(r, b->stands_for, at, bytes, NULL);
    for (slot *s = b->slots; s; s = s->next, r->work++) {
        bool is_vague_already =
            r->nest ? s->current && !value_is_known(*s->current) : !is_set_size(s);
        if (!is_vague_already && (!at || may_overlap(r, s, at, bytes, written)))
            slot_assign(r, s, value_data("is read from an array"));
    }
}

void memory_clobber(reader *r, block *b) { clobber(r, b, NULL, 0, NULL); }

void memory_expose(reader *r, block *b) {
    for (int k = 0; b && k < b->member_count; k++)
        memory_expose(r, b->members[k]);
    for (slot *s = b ? b->slots : NULL; s; s = s->next, r->work++)
        if (is_set_size(s))
            slot_assign(r, s, value_data(NULL));
}

static const char *member_name(reader *r, const char *record, const char *field) {
    return tw_arena_print(r->arena, "%s.%s", record, field);
}

static void store_record(reader *r, const address *at, const c_type *type, const char *name,
                         value v) {
    if (r->exact && v.kind != VALUE_RECORD) /* also the members that have no field here */
        clobber(r, at->block, at, type->bytes, NULL);
    for (int k = 0; k < type->field_count; k++) {
        const c_field *field = &type->fields[k];
        const address *to = address_field(r, at, field);
        const char *own = member_name(r, name, field->name);
        value part = value_data(NULL);
        if (v.kind == VALUE_RECORD)
            part = memory_load(r, address_field(r, v.address, field), field->type, own);
        memory_store(r, to, field->type, own, part);
    }
}

void memory_store(reader *r, const address *at, const c_type *type, const char *name, value v) {
    if (r->exact)
        v = exact_store(r, at, type, name, v);
    if (type->kind == TYPE_RECORD) {
        store_record(r, at, type, name, v);
        return;
    }
    if (type->kind == TYPE_REAL && !r->exact)
        return;
    if (type->kind == TYPE_POINTER && at->block && at->count && reader_is_recording(r))
        at->block->rewired_in = r->nest;
    slot *s = memory_slot(r, at, type, name);
    if (!r->sets_initial)
        clobber(r, at->block, at, type->bytes, s);
    if (s)
        slot_assign(r, s, v);
}

static void initialize_elements(reader *r, const address *at, const c_type *type, const char *name,
                                const syntax *list) {
    const address *first = address_decay(r, at, type);
    const tw_expr *stride = type_bytes(r, type->element);
    for (int k = 0; k < list->count; k++)
        memory_initialize(r, address_step(r, first, value_number(r, k), stride), type->element,
                          tw_arena_print(r->arena, "%s[%d]", name, k), list->parts[k]);
}

static void initialize_fields(reader *r, const address *at, const c_type *type, const char *name,
                              const syntax *list) {
    for (int k = 0, f = -1; k < list->count; k++) {
        f = syntax_next_field(type, list->parts[k], f);
        if (f >= type->field_count) {
            evaluate(r, list->parts[k]);
            continue;
        }
        const c_field *field = &type->fields[f];
        memory_initialize(r, address_field(r, at, field), field->type,
                          member_name(r, name, field->name), list->parts[k]);
    }
}

void memory_initialize(reader *r, const address *at, const c_type *type, const char *name,
                       const syntax *initializer) {
    bool is_list = initializer->kind == SYNTAX_LIST && syntax_pairs_off(type, initializer);
    if (is_list && type->kind == TYPE_ARRAY && initializer->count <= LONGEST_TABLE)
        initialize_elements(r, at, type, name, initializer);
    else if (is_list && type->kind == TYPE_RECORD)
        initialize_fields(r, at, type, name, initializer);
    else
        memory_store(r, at, type, name, evaluate(r, initializer));
}
