"""Benchmarks. Run them from a checkout as ``python -m wordshap.benchmarks.<name>``."""
