/* Which accesses the new code makes.
 *
 * A load whose value the reader follows is replaced by that value, which is in terms of the nest's
 * entry. So the stores to an integer or pointer are only needed if something loads it as data. */
#include "loops/front/induction.h"
#include "loops/front/script/liveness.h"
#include "loops/front/script/scribe.h"

static bool touches(scribe *s, const access *a, const address *at, int64_t bytes) {
    return block_may_be(a->address.block, at->block) &&
           address_may_overlap(s->reader, &a->address, a->reference.bytes, at, bytes);
}

bool keeping_writes(scribe *s, const address *at, int64_t bytes) {
    for (const access *a = s->draft->accesses; a < s->draft->accesses + s->draft->access_count; a++)
        if (a->reference.writes && !a->is_dropped && touches(s, a, at, bytes))
            return true;
    return false;
}

bool keeping_has_effect(const scribe *s, const step *part) {
    for (int k = part->first_access; k < part->end_access; k++)
        if (s->draft->accesses[k].reference.writes && !s->draft->accesses[k].is_dropped)
            return true;
    return false;
}

static bool is_users_call(const step *s) {
    return s->parent && s->source->kind == SYNTAX_CALL && s->source->function &&
           s->source->function->body;
}

static bool is_beyond_accessor(const step *s) {
    const syntax *e = s->source;
    if (e->kind == SYNTAX_ASSIGN || e->kind == SYNTAX_BLOCK_VALUE ||
        (e->kind == SYNTAX_CALL && !value_is_known(s->value) &&
         !(is_users_call(s) && keeping_expands(s))))
        return true;
    for (const step *part = s->first; part && e->kind != SYNTAX_CALL; part = part->next)
        if (is_beyond_accessor(part))
            return true;
    return false;
}

/* A product at the top could be fused with a sum outside, which the call prevents. */
bool keeping_expands(const step *call) {
    const syntax *body = call->source->function->body;
    const step *inside = steps_find(call, body),
               *result = inside && inside->first ? inside->first->first : NULL;
    if (!result || body->count != 1 || inside->first->source->kind != SYNTAX_RETURN)
        return false;
    for (const step *argument = call->first; argument != inside; argument = argument->next)
        if (!value_is_known(argument->value) || argument->source->type->kind == TYPE_REAL)
            return false;
    const syntax *top = result->source;
    while (top->kind == SYNTAX_CAST || top->kind == SYNTAX_UNARY)
        top = top->parts[0];
    bool may_fuse = top->type->kind == TYPE_REAL && top->kind == SYNTAX_BINARY &&
                    (top->op == OP_MULTIPLY || top->op == OP_COMMA);
    return !may_fuse && !is_beyond_accessor(result);
}

static bool stores_data(const scribe *s, const step *call) {
    for (int k = call->first_access; k < call->end_access; k++)
        if (s->draft->accesses[k].reference.writes)
            return true;
    return false;
}

/* Whether it is made by a function that the new code still calls. */
static bool is_in_call(const scribe *s, const access *a) {
    bool is_inside = false;
    for (const step *at = a->step; at && at->parent; at = at->parent) {
        const step *call = at->parent;
        bool is_folded = value_is_known(call->value) && !stores_data(s, call);
        if (is_users_call(call) && at->source == call->source->function->body)
            is_inside = !is_folded && (is_inside || !keeping_expands(call));
    }
    return is_inside;
}

static slot *slot_of(scribe *s, const access *a) {
    const address *at = &a->address;
    for (slot *own = at->block->slots; own && !address_counters(at); own = own->next)
        if (own->type->kind == a->type->kind && own->type->bytes == a->type->bytes &&
            address_same_row(own->address, at) &&
            tw_expr_equal(own->position, address_position(s->reader, at)))
            return own;
    return NULL;
}

/* Whether the trials of the loops around a store have seen that it may change a slot. */
static bool is_foreseen(scribe *s, const access *store, const slot *changed) {
    const syntax *loop = s->draft->loop, *body = loop->parts[LOOP_BODY];
    bool is_run = s->reader->exact->last != loop;
    if (store->address.block->choice || store->statement->depth <= is_run)
        return !store->address.block->choice;
    for (int k = 0; k < body->count && is_run; k++)
        if (body->parts[k]->place.begin <= tw_node_ancestor(store->statement, 1)->place.begin)
            loop = body->parts[k];
    slot_list slots = induction_slots(s->reader, loop);
    for (int k = 0; k < slots.count; k++)
        if (slots.items[k] == changed)
            return true;
    return false;
}

/* A pointer from elsewhere may lead to a global counter, or to one whose address is taken. */
static bool may_be_reached(scribe *s, const slot *own) {
    const c_variable *variable = own->address->block->variable;
    if (own->address->block->is_inside ||
        (variable && !variable->is_pointed_to && !variable->is_external))
        return false;
    for (const access *a = s->draft->accesses; a < s->draft->accesses + s->draft->access_count; a++)
        if (!a->address.block->variable && !a->address.block->is_inside && !a->is_known &&
            a->type->kind == own->type->kind && a->type->bytes == own->type->bytes)
            return true;
    return false;
}

static void judge_slot(scribe *s, slot *own) {
    reader *r = s->reader;
    bool is_written = own->is_set_unseen, is_followed = true, is_out_of_sight = false;
    for (const access *a = s->draft->accesses; a < s->draft->accesses + s->draft->access_count;
         a++) {
        if (!touches(s, a, own->address, own->type->bytes))
            continue;
        bool is_chosen = a->address.block->choice;
        is_written |= a->reference.writes;
        is_out_of_sight |= a->reference.writes && !is_foreseen(s, a, own);
        is_followed &= a->is_known &&
                       (slot_of(s, a) == own || (is_chosen && !a->reference.writes)) &&
                       !is_in_call(s, a);
    }
    bool is_lost =
        own->current && !value_is_known(*own->current) && exact_outlives(r, own->address->block);
    own->is_data = is_written && (!is_followed || is_lost || may_be_reached(s, own));
    if (own->is_data && own->is_set_unseen)
        draft_refuse(r, NULL, "a loop's condition changes %s, which also holds data", own->name);
    if (is_out_of_sight && own->initial && !own->address->block->is_inside)
        draft_refuse(r, NULL, "it may change %s by another name", own->name);
}

static bool is_dropped(scribe *s, const access *a) {
    if (a->reference.text)
        return false;
    const slot *own = slot_of(s, a);
    if (a->reference.writes)
        return own && !own->is_data;
    if (is_in_call(s, a))
        return false;
    return a->is_known && (!a->address.count || a->address.block->is_inside ||
                           (own && a->type->kind == TYPE_POINTER) ||
                           (a->address.block->choice && !address_counters(&a->address)));
}

/* A scalar that nothing writes is the same as a constant, if it can be loaded at the entry. */
static bool is_invariant(scribe *s, const access *a) {
    const address *at = &a->address;
    if (a->reference.writes || at->count || at->block->choice || at->block->is_inside)
        return false;
    const c_variable *variable = at->block->variable;
    for (const access *other = s->draft->accesses;
         other < s->draft->accesses + s->draft->access_count; other++)
        if (other->reference.writes && !other->is_dropped &&
            block_may_be(other->address.block, at->block))
            return false;
    return (variable && !variable->is_static && !variable->is_pointed_to) ||
           (type_text(s->arena, a->type) && spell_can_load(s, at, a->type));
}

static void drop_statement(scribe *s, const step *root) {
    for (int k = root->first_access; k < root->end_access; k++)
        s->draft->accesses[k].is_dropped = true;
    root->node->statement = (tw_statement){0};
}

static bool is_loaded(const scribe *s, const block *b) {
    for (const access *a = s->draft->accesses; a < s->draft->accesses + s->draft->access_count; a++)
        if (a->reference.reads && !a->is_dropped && block_may_be(a->address.block, b))
            return true;
    return false;
}

/* Each statement must be in a loop, so the next reading puts one of a single trip around all. */
static void ask_for_enclosure(reader *r, const syntax *clause) {
    r->exact->approach->is_enclosed = true;
    draft_refuse(r, clause, "its first clause, %s, stores data", text_of(r, clause));
}

/* From the last, as a decider or an initializer is only needed by the statements after it. */
static void drop_idle_statements(scribe *s) {
    for (int k = s->reader->exact->root_count - 1; k >= 0; k--) {
        const step *root = s->reader->exact->roots[k];
        for (int own = root->first_access; own < root->end_access; own++) {
            access *a = &s->draft->accesses[own];
            if (a->reference.writes && a->step == root && a->address.block->is_inside &&
                !root->fill)
                a->is_dropped |= !is_loaded(s, a->address.block);
        }
        if (!keeping_has_effect(s, root))
            drop_statement(s, root);
        else if (!root->node->parent)
            ask_for_enclosure(s->reader, root->source);
        else if (root->is_tangled)
            draft_refuse(s->reader, root->source,
                         "a statement is reached by several ways that the data choose between");
    }
}

/* A scalar that a choice leaves alone on some way counts as set all the same if nothing needs its
 * old value, in the choice or after it. */
static void settle_choice(scribe *s, const step *root) {
    access *all = s->draft->accesses;
    for (int k = root->first_access; k < root->end_access; k++) {
        const c_variable *variable = all[k].address.block->variable;
        bool is_first = variable && all[k].reference.writes && all[k].source->variable == variable;
        for (int earlier = root->first_access; earlier < k && is_first; earlier++)
            is_first = all[earlier].is_dropped || all[earlier].address.block->variable != variable;
        if (!is_first || variable->is_pointed_to || variable->is_static ||
            all[root->first_access].is_control)
            continue;
        first_use use = first_use_of(root->source, variable);
        if (use == USE_SETS ||
            (use == USE_NONE && !is_live_after(s->reader->function, root->source, variable))) {
            all[k].reference.uncertain = false;
            all[k].reference.guard = NULL;
        }
    }
}

void keeping_decide(scribe *s) {
    exact *x = s->reader->exact;
    access *all = s->draft->accesses;
    for (int k = 0; k < x->slots.count; k++)
        if (!x->slots.items[k]->address->block->is_transient)
            judge_slot(s, x->slots.items[k]);
    for (int k = 0; k < s->draft->access_count; k++)
        all[k].is_dropped = is_dropped(s, &all[k]);
    drop_idle_statements(s);
    for (int k = 0; k < s->draft->access_count; k++) {
        if (all[k].is_dropped || !is_invariant(s, &all[k]))
            continue;
        all[k].is_dropped = true;
        if (is_in_call(s, &all[k]))
            spell_watch(s, &all[k].address, all[k].type);
    }
    for (int k = 0; k < x->root_count; k++)
        if (x->roots[k]->source->kind == SYNTAX_IF)
            settle_choice(s, x->roots[k]);
}

static bool is_made_by_written_call(const access *a) {
    for (const step *at = a->step; at->parent; at = at->parent)
        if ((at == a->step && at->is_written) ||
            (at->parent->is_written && at->source == at->parent->source->function->body))
            return true;
    return false;
}

static void check_hidden(scribe *s, access *a) {
    reader *r = s->reader;
    bool is_by_call = is_made_by_written_call(a);
    if (!a->reference.writes && !is_by_call &&
        (a->type->kind != TYPE_POINTER || a->address.block->is_inside))
        a->is_dropped = true; /* its value is followed, or is not used */
    else if (a->reference.writes && !is_by_call)
        draft_refuse(r, a->source, "it changes %s inside a subscript or an address",
                     text_of(r, a->source));
    else if (a->address.block->is_inside)
        draft_refuse(r, a->source, "it passes on the address of %s, which it declares itself",
                     a->address.block->name);
}

/* The spellings go through the row pointers as they are when a statement runs. */
static void check_rows(scribe *s, const access *a, const block *b) {
    for (int k = 0; k < b->member_count; k++)
        check_rows(s, a, b->members[k]);
    if (!b->origin || !b->origin->count)
        return;
    if (*b->field)
        draft_refuse(s->reader, a->source, "%s goes through a pointer in an array of structures",
                     text_of(s->reader, a->source));
    address any = *b->origin;
    any.terms[any.count - 1].index = tw_expr_leaf(s->arena, TW_THREAD, 0);
    if (keeping_writes(s, &any, sizeof(void *)) || b->origin->block->is_inside)
        draft_refuse(s->reader, a->source, "it sets the row pointers that %s goes through",
                     text_of(s->reader, a->source));
    check_rows(s, a, b->origin->block);
}

void keeping_conclude(scribe *s) {
    for (access *a = s->draft->accesses; a < s->draft->accesses + s->draft->access_count; a++) {
        if (!a->is_dropped && !a->is_shown)
            check_hidden(s, a);
        if (!a->is_dropped)
            check_rows(s, a, a->address.block);
    }
}
