target_sources(tilewright PRIVATE memory.c quota.c status.c threads.c)
