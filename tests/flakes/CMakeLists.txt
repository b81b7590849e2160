nivis_tests(flakes nivis_simulation)
