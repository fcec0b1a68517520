"""The benchmarks. `./run bench NAME` runs the module of that name: server, web or solver."""
