#include "solve/fill.h"

#include "base/memory.h"

/* Measured against the product: ordering and bookkeeping for each entry and each row, and the
 * eliminations for each cube of a separator's size. */
static const double WORK_PER_ENTRY = 400, WORK_PER_ROW = 2000, WORK_PER_CUBE = 12;
static const double WORK_PER_UPDATE = 1; /* of one entry, in an elimination */

enum { HUB_LENGTHS = 8 }; /* of an average row */

typedef struct search {
    const tw_csr *csr;
    int32_t *queue;
    uint8_t *visits;
} search;

/* Searches breadth first from `root`, through the rows that have had `visit` - 1 visits. Returns
 * how many it reached, and gives the sum of the squares of the layers' widths. */
static int64_t search_layers(const search *s, int32_t root, uint8_t visit, double *squares) {
    int64_t head = 0, tail = 1;
    s->queue[0] = root;
    s->visits[root] = visit;
    *squares = 0;
    while (head < tail) {
        *squares += (double)(tail - head) * (double)(tail - head);
        for (int64_t layer_end = tail; head < layer_end; head++) {
            int32_t row = s->queue[head];
            for (int64_t at = s->csr->starts[row]; at < s->csr->starts[row + 1]; at++) {
                int32_t column = s->csr->columns[at];
                if (s->visits[column] == visit - 1) {
                    s->visits[column] = visit;
                    s->queue[tail++] = column;
                }
            }
        }
    }
    return tail;
}

/* Rows with very many entries are eliminated last. Left in, they would make every layer wide. */
static int64_t set_hubs_aside(const search *s) {
    const tw_csr *csr = s->csr;
    int64_t count = 0, longest = HUB_LENGTHS * (tw_csr_entries(csr) / csr->rows + 1);
    for (int64_t row = 0; row < csr->rows; row++) {
        bool is_hub = csr->starts[row + 1] - csr->starts[row] > longest;
        s->visits[row] = is_hub ? UINT8_MAX : 0;
        count += is_hub;
    }
    return count;
}

/* A layer of a search from a far corner separates the graph, and elimination ends with dense
 * blocks of the separators' size. */
tw_status tw_guess_direct_price(const tw_csr *csr, tw_direct_price *price) {
    search s = {csr, tw_allocate(csr->rows, sizeof(int32_t)), tw_allocate(csr->rows, 1)};
    tw_status status = s.queue && s.visits ? TW_OK : tw_fail_memory("a search of the matrix");
    price->ordering =
        WORK_PER_ENTRY * (double)tw_csr_entries(csr) + WORK_PER_ROW * (double)csr->rows;
    double hubs = status == TW_OK ? (double)set_hubs_aside(&s) : 0;
    price->elimination = WORK_PER_CUBE * hubs * hubs * hubs;
    for (int32_t root = 0; status == TW_OK && root < csr->rows; root++) {
        if (s.visits[root])
            continue;
        double squares;
        int32_t corner = s.queue[search_layers(&s, root, 1, &squares) - 1];
        int64_t reached = search_layers(&s, corner, 2, &squares);
        double width = squares / (double)reached;
        price->elimination += WORK_PER_CUBE * width * width * width;
    }
    tw_free(s.queue);
    tw_free(s.visits);
    return status;
}

typedef struct tree {
    int *parents, *marks;
    int *heights; /* of the columns of L so far */
} tree;

/* Row k of L has an entry in each column on the elimination tree's paths from the row's entries in
 * A up to k. A column of height h makes h^2 updates. */
static void count_row(const tw_lu_matrix *matrix, const int *places, int row, const tree *t,
                      tw_fill *fill) {
    int k = places[row];
    int64_t entries = 1, updates = 0;
    t->parents[k] = -1;
    t->marks[k] = k;
    t->heights[k] = 0;
    for (int at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
        for (int j = places[matrix->columns[at]]; j < k && t->marks[j] != k; j = t->parents[j]) {
            t->marks[j] = k;
            entries += 2;
            updates += 2 * (int64_t)t->heights[j]++ + 1;
            if (t->parents[j] < 0)
                t->parents[j] = k;
        }
    }
    fill->entries += (double)entries;
    fill->elimination += WORK_PER_UPDATE * (double)updates;
}

tw_status tw_count_fill(const tw_lu_matrix *matrix, const int *places, tw_fill limits,
                        tw_fill *fill) {
    int64_t size = matrix->size;
    int *rows = tw_allocate(4 * size, sizeof(int));
    if (!rows)
        return tw_fail_memory("counting the entries of the factors");
    for (int row = 0; row < size; row++)
        rows[places[row]] = row;
    tree t = {rows + size, rows + 2 * size, rows + 3 * size};
    *fill = (tw_fill){0};
    for (int k = 0;
         k < size && fill->entries <= limits.entries && fill->elimination <= limits.elimination;
         k++)
        count_row(matrix, places, rows[k], &t, fill);
    tw_free(rows);
    return TW_OK;
}
