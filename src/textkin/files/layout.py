"""How a training file was read, kept with the model so that later files are read alike."""

from dataclasses import dataclass
from typing import Any, Self

from textkin.errors import require_intact


@dataclass(frozen=True)
class Layout:
    """Column names and counts only: models are shared, so nothing from the rows belongs here."""

    text: tuple[str, ...]
    label: str | None
    has_header: bool
    width: int

    def to_json(self) -> dict[str, Any]:
        """Return the layout as plain JSON values."""
        return {"text": list(self.text), "label": self.label, "has_header": self.has_header, "width": self.width}

    @classmethod
    def from_json(cls, saved: Any) -> Self:
        """Rebuild a layout from what `to_json` gave."""
        kinds: dict[str, Any] = {"text": list, "label": str | None, "has_header": bool, "width": int}
        require_intact(
            isinstance(saved, dict)
            and all(key in saved and isinstance(saved[key], kind) for key, kind in kinds.items())
            and all(isinstance(name, str) for name in saved["text"]),
            "the record of the training file's columns is damaged",
        )
        return cls(tuple(saved["text"]), saved["label"], saved["has_header"], saved["width"])
