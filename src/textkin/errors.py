"""Errors that users see. Each message is one line that names the cause and the remedy."""


class TextkinError(ValueError):
    """Input that textkin cannot use. A ValueError, which is what scikit-learn's callers expect."""


class DamagedFileError(TextkinError):
    """A saved file whose parts do not fit together."""


def install_hint(extra: str) -> str:
    """How to get an extra. textkin is installed from its folder, not by name."""
    return f'In the textkin folder, run: pip install ".[{extra}]"'


def require_intact(condition: object, problem: str) -> None:
    """Refuse a loaded file unless `condition` holds. Kernels do not check bounds, so loaders must."""
    if not condition:
        raise DamagedFileError(problem)
