"""What the tests share: a client, a daemon to aim it at, and pictures as arrays."""
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def wait_until(condition, what, timeout=120):
    """Returns the first true value of condition(). The timeout only keeps a broken test from hanging."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
