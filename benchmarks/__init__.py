"""Speed and memory at full size. `script/bench` runs them; docs/performance.md has the figures."""
