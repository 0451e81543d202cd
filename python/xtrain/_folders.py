"""The folders of recipes and examples."""

from contextlib import suppress
from pathlib import Path

from ._errors import Error
from ._program import find_program


def _find(name: str) -> Path:
    with suppress(Error):
        prefix = Path(find_program()).resolve().parent.parent
        # An installed program has them under its prefix. That of a build is in its checkout.
        for folder in (prefix / "share" / "xtrain" / name, prefix.parent / name):
            if folder.is_dir():
                return folder
    return Path(__file__).resolve().parents[2] / name


EXAMPLES = _find("examples")
RECIPES = _find("recipes")
