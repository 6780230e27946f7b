tw_add_test(machine model.c EACH_ISA)
foreach(isa ${TW_ISAS})
  set_property(TEST machine_${isa} APPEND PROPERTY ENVIRONMENT "${TW_TINY_CACHES}")
endforeach()
