tw_add_test(base_quota quota.c)
tw_add_test(base_services services.c)
