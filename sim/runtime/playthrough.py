"""A scenario's run, one move at a time."""

from ...agents.stepping import Stepper
from ...agents.thinking import check_backend
from ...agents.view import View
from ...protocols import BadInput
from ...protocols.blame import blaming_users_code
from ..logs.transcript import Transcript
from ..scenario import Scenario
from .recording import Recorder
from .staging import stage


class Playthrough(Stepper[View]):
    """A scenario's run, with all its agents. It has all the members of a `Stepper`.

    Stepping it to the end makes the moves that `simulate` makes.
    """

    def __init__(self, scenario: Scenario, *, backend: str = "asyncio") -> None:
        """Async strategies run on that `backend`, as under `simulate`."""
        if not isinstance(scenario, Scenario):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise BadInput(f"expected a Scenario, not {type(scenario).__name__}")
        if scenario.population:
            raise BadInput("only `simulate` can run a population", key=("population",))
        check_backend(backend)
        with blaming_users_code():
            self._header, run, agents, _ = stage(scenario, stepped=True)
        self._scenario = scenario
        super().__init__(run, agents, View, backend)

    def transcript(self) -> Transcript:
        """The run as far as it has gone, as a log of it would replay."""
        recorder = Recorder(self._scenario, self._header)
        for record in self.records:
            recorder.add(record)
        return recorder.transcript()
