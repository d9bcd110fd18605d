"""What only saves time or memory. The rest of `solvers` gives the same answers without it."""
