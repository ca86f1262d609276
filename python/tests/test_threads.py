import pytest

import tessera


def test_the_thread_count_can_be_set_and_restored() -> None:
    default = tessera.get_num_threads()
    tessera.set_num_threads(1)
    assert tessera.get_num_threads() == 1
    tessera.set_num_threads(0)
    assert tessera.get_num_threads() == default
    with pytest.raises(ValueError, match="threads"):
        tessera.set_num_threads(-1)
