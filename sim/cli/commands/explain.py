from ...analysis.explanation import explain
from ...logs.phrases import flags
from ...views.terminal import Terminal
from .. import options
from ..inputs import read_log
from ..output import conclude, print_json


def command(
    log: options.Log,
    dialogue: options.Dialogue = None,
    as_json: options.Json = False,
    everything: options.All = False,
    limit: options.Limit = None,
) -> None:
    """Say in plain words how a logged dialogue came out, and why."""
    transcript = read_log(log, dialogue, limit)
    if as_json:
        parts = {name: explain(part) for name, part in transcript.by_dialogue.items() if name}
        data = {"title": transcript.header.title, "verdict": transcript.outcome.verdict}
        data |= {"explanation": explain(transcript), **flags(transcript)}
        print_json(data | ({"dialogues": parts} if parts else {}))
    else:
        Terminal(everything).explanation(transcript)
    conclude(transcript)
