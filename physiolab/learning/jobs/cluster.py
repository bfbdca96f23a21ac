"""Sending a job's pieces to a Dask cluster that the lab already runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from physiolab.errors import PhysiolabError

_PATIENCE = 10


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise PhysiolabError(
            "Using a cluster needs Dask. Install it with: pip install distributed"
        ) from None
    try:
        client = Client(address, timeout=_PATIENCE)
    except OSError, ValueError:
        raise PhysiolabError(
            f"No Dask scheduler answers at {address}. Give its address, as in tcp://HOST:8786."
        ) from None
    with client, parallel_config(backend="dask"):
        yield
