"""Print the CLI reference, from the commands' own help."""

from rich.console import Console

from textkin.cli.main import app


def commands(group, path=()):
    names = [name for name in group if not name.startswith("-")]
    if not names:
        yield path
    for name in names:
        yield from commands(group[name], (*path, name))


def reference():
    page = "# Command reference\n\n`make reference` writes this page from each command's `--help`.\n"
    for path in commands(app):
        console = Console(width=110, color_system=None, force_terminal=False, legacy_windows=False)
        with console.capture() as captured:
            app.help_print(list(path), console=console)
        lines = "\n".join(line.rstrip() for line in captured.get().strip().splitlines())
        page += f"\n## textkin {' '.join(path)}\n\n```\n{lines}\n```\n"
    return page


if __name__ == "__main__":
    print(reference(), end="")
