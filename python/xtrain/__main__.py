"""The `xtrain` command of the wheel, and `python -m xtrain`."""

import os
import signal
import sys

from ._errors import Error
from ._program import environment_for, find_program


def main() -> None:
    """Replaces this process with the program."""
    try:
        program = find_program()
        if os.path.realpath(program) == os.path.realpath(sys.argv[0]):
            raise Error(f"XTRAIN_PROGRAM names {program}, which only starts the program; unset it")
        # Python ignores these two, and a signal that is ignored stays so across exec.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        os.execve(program, [program, *sys.argv[1:]], environment_for(program))
    except (Error, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
