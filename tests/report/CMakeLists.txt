if(TARGET tilewright_report)
  tw_add_test(report test_report.c LIBRARIES tilewright_report)
endif()
