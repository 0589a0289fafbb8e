from ...analysis.explanation import explain
from ...analysis.sources import chosen_dialogue
from ...logs.phrases import flags
from ...logs.replaying import replay
from ...views.terminal import Terminal
from . import (
    AsJson,
    DialogueOption,
    Everything,
    LimitOption,
    LogArgument,
    limits_of,
    print_json,
    showing,
)


def command(
    log: LogArgument,
    dialogue: DialogueOption = None,
    as_json: AsJson = False,
    everything: Everything = False,
    limit: LimitOption = None,
) -> None:
    """Say in plain words how a logged dialogue came out, and why."""
    transcript = chosen_dialogue(replay(log, limits=limits_of(limit)), dialogue)
    with showing(transcript):
        if as_json:
            parts = {name: explain(part) for name, part in transcript.dialogues.items()}
            data = {"title": transcript.header.title, "verdict": transcript.outcome.verdict}
            data |= {"explanation": explain(transcript), **flags(transcript)}
            print_json(data | ({"dialogues": parts} if parts else {}))
        else:
            Terminal(everything).explanation(transcript)
