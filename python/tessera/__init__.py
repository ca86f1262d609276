"""A fast, deterministic CPU rasterizer: pictures, depth and ids with no GPU and no display."""

from tessera._core import Error, __version__, get_num_threads, set_num_threads

__all__ = ["Error", "__version__", "get_num_threads", "set_num_threads"]
