"""Measurements that are too slow or too noisy for tests. Each module runs by itself."""
