"""`--coverage` and `--profile`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from segbench.cli.common import say_written
from segbench.support.errors import InputError

if TYPE_CHECKING:
    from segbench.emulation.usage import Measurement
    from segbench.support.workers.base import Workers

Coverage = Annotated[
    Path | None, Option("--coverage", metavar="FILE", help="Write the firmware's coverage here, as LCOV.")
]
Profile = Annotated[
    Path | None,
    Option("--profile", metavar="FILE", help="Write each routine's cycles here, in callgrind's format."),
]


class Measuring:
    """Measures the emulated units that are opened inside it, if either file is asked for.

    If the command exits from inside it with a verdict, it writes the files and sums them up.
    """

    def __init__(
        self,
        coverage: Path | None,
        profile: Path | None,
        as_json: bool,
        other_files: Sequence[Path | None],
        *,
        is_emulated: bool = True,
    ) -> None:
        self._as_json, self._taps = as_json, ExitStack()
        self._measurement: Measurement | None = None
        if not (coverage or profile):
            return
        if not is_emulated:
            what = "coverage" if coverage else "profile"
            raise InputError(
                f"there is no {what} on a bench or a recording, which has only the unit's pins; "
                f"leave out --{what}, or use the emulator"
            )
        from segbench.coverage.results import Outputs
        from segbench.emulation import usage

        self._outputs = Outputs(coverage, profile)
        self._outputs.claim(other_files)
        self._measurement = usage.Measurement(profiling=bool(profile))

    def __enter__(self) -> "Measuring":
        if self._measurement:
            from segbench.emulation.taps import tapping

            self._taps.enter_context(tapping(self._measurement))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._taps.close()
        if isinstance(error, Exit):
            self.finish()

    def including(self, workers: "Workers") -> "Workers":
        from segbench.emulation.usage import MeasuredWorkers

        return MeasuredWorkers(workers, self._measurement) if self._measurement else workers

    def finish(self) -> dict[str, object]:
        """Returns the figures, for JSON."""
        if not self._measurement:
            return {}
        from segbench.coverage.results import Results

        results, self._measurement = Results(self._measurement.usages(), self._outputs), None
        written = results.write()
        if not self._as_json:
            print(results.text())
            say_written(*written)
        return results.json()
