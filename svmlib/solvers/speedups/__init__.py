"""What only saves time or memory. Each gain is CPU time on one thread, without it over with it."""
