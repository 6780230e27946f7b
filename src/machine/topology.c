#include "machine/topology.h"

#include "base/arithmetic.h"

#include <hwloc.h>
#include <pthread.h>
#include <stdio.h>

static tw_machine machine = {
    .processor = "unknown",
    .cores = 1,
    .cache_levels = 3,
    .caches = {{32 << 10, 64, 0, 1}, {512 << 10, 64, 0, 1}, {8 << 20, 64, 0, 1}},
};

static int cores_under(hwloc_topology_t topology, hwloc_obj_t object) {
    return (int)tw_max(
        1, hwloc_get_nbobjs_inside_cpuset_by_type(topology, object->cpuset, HWLOC_OBJ_CORE));
}

static void read_caches(hwloc_topology_t topology) {
    tw_cache caches[TW_MAX_CACHE_LEVELS];
    int levels = 0;
    hwloc_obj_t object = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);
    for (; object && levels < TW_MAX_CACHE_LEVELS; object = object->parent) {
        if (!hwloc_obj_type_is_dcache(object->type) || object->attr->cache.size == 0)
            continue;
        const struct hwloc_cache_attr_s *cache = &object->attr->cache;
        caches[levels++] = (tw_cache){.bytes = (int64_t)cache->size,
                                      .line_bytes = cache->linesize ? (int)cache->linesize : 64,
                                      .ways = (int)tw_max(cache->associativity, 0),
                                      .cores = cores_under(topology, object)};
    }
    if (levels < 2)
        return;
    machine.cache_levels = levels;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        machine.caches[level] = level < levels ? caches[level] : (tw_cache){0};
}

static void read_topology(hwloc_topology_t topology) {
    hwloc_obj_t root = hwloc_get_root_obj(topology);
    machine.cores = cores_under(topology, root);
    machine.memory_bytes = (int64_t)root->total_memory;
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = hwloc_obj_get_info_by_name(package ? package : root, "CPUModel");
    if (model)
        (void)snprintf(machine.processor, sizeof machine.processor, "%s", model);
    read_caches(topology);
}

static void discover(void) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return;
    /* The whole machine, so that plans do not change with the affinity mask; and without moving
     * the caller's thread from core to core, as hwloc's x86 back end otherwise does. */
    (void)hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED |
                                                 HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (hwloc_topology_load(topology) == 0)
        read_topology(topology);
    hwloc_topology_destroy(topology);
}

const tw_machine *tw_topology(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, discover);
    return &machine;
}
