"""Threads and memory. These are Python functions so that they pickle, as a pool's initializer must."""

from tessera import _core


def set_num_threads(threads: int) -> None:
    """Limits the threads that each call uses. 0 is the default: every core that the process may use."""
    _core._set_num_threads(threads)


def get_num_threads() -> int:
    """The most threads that a call uses."""
    return _core._get_num_threads()


def release_memory() -> None:
    """Frees the working memory that is kept from one render to the next."""
    _core._release_memory()
