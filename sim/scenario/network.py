"""The scenario's `network` key."""

from pydantic import Field

from ...protocols import BadInput, Model, Protocol


class Network(Model):
    """Each delivery is lost with the chance `loss`, or else is up to `delay` moves late."""

    loss: float = Field(default=0, ge=0, le=1, strict=True)
    delay: int = Field(default=0, ge=0, le=10**9, strict=True)

    def check(self, state: Protocol) -> None:
        """Refuse a protocol whose agents cannot do without a move."""
        if not state.tolerates_loss:
            reason = f"{state.name} needs everyone to hear every move, so no link may be lossy"
            raise BadInput(reason, key=("network",))
