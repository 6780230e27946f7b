target_sources(tilewright PRIVATE
  attempt.c bicgstab.c cg.c diagonal.c direct.c fill.c gmres.c incomplete.c iteration.c matching.c
  minres.c monitor.c operator.c parts.c preconditioner.c rounded.c rounding.c solve.c space.c strategy.c
  sweep.c sweep_levels.c sweep_pack.c sweep_windows.c system.c
  dense/direct.c dense/refine.c dense/rescale.c dense/row_errors.c dense/solve.c dense/trial.c)
tw_add_kernels(solve elimination.c passes.c rows.c sweep_kernels.c)
add_subdirectory(superlu)
