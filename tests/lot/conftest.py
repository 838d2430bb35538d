from tests.bench.conftest import no_pause_on_closing

__all__ = ["no_pause_on_closing"]
