# The workers in peers/ are not built here: scripts/install-peers builds them, outside the tree.
add_library(tilewright_bench STATIC
  matrices/generate.c matrices/graphs.c matrices/grids.c matrices/mesh.c matrices/mesh_operators.c)
target_include_directories(tilewright_bench PUBLIC .)
target_link_libraries(tilewright_bench PUBLIC tilewright PRIVATE m)
