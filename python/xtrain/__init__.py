"""Train and use translators, taggers and parsers.

    runs = xtrain.run("de-en.yaml", set={"train.run_for_epochs": 3})
    xtrain.load("models/de-en.mod").predict(["Ein Hund."])[0].text

The engine is the program `xtrain`. It runs as a child process, so that its LibTorch never meets
the caller's PyTorch.
"""

# The `xtrain` command passes through this file, so it imports nothing until a name is used.

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

    from ._errors import Error as Error
    from ._errors import InputError as InputError
    from ._evaluate import evaluate as evaluate
    from ._inputs import FactoredText as FactoredText
    from ._model import Model as Model
    from ._model import load as load
    from ._pack import pack as pack
    from ._results import Alignment as Alignment
    from ._results import Attribute as Attribute
    from ._results import Candidate as Candidate
    from ._results import Document as Document
    from ._results import Edge as Edge
    from ._results import Graph as Graph
    from ._results import Node as Node
    from ._results import Result as Result
    from ._results import Segment as Segment
    from ._results import Token as Token
    from ._results import Translation as Translation
    from ._run import Run as Run
    from ._run import run as run
    from ._scores import Score as Score
    from ._sentences import Entity as Entity
    from ._sentences import Sentence as Sentence
    from ._sentences import Word as Word

    EXAMPLES: Path
    RECIPES: Path
else:
    _HOMES = {
        name: module
        for module, names in {
            "_errors": "Error InputError",
            "_evaluate": "evaluate",
            "_folders": "EXAMPLES RECIPES",
            "_inputs": "FactoredText",
            "_model": "Model load",
            "_pack": "pack",
            "_results": "Alignment Attribute Candidate Document Edge Graph Node Result Segment "
            "Token Translation",
            "_run": "Run run",
            "_scores": "Score",
            "_sentences": "Entity Sentence Word",
        }.items()
        for name in names.split()
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'xtrain' has no attribute {name!r}")
        from importlib import import_module

        globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
