"""What the benchmarks stand on: a lean Discord, the bots as processes, and their databases."""
