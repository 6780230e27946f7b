target_sources(tilewright PRIVATE memory.c module.c quota.c status.c threads.c)
