target_sources(tilewright PRIVATE select.c)
