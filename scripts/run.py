"""Set up .venv if need be, then serve the app. Flags go on to the `likelihood` command."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str) -> int:
    """Run the environment's Python at the top of the project, and give its exit status."""
    return subprocess.call([PYTHON, *arguments], cwd=ROOT)


def set_up(*extras: str) -> None:
    """Install the requirements and `extras`, unless the same ones are there already."""
    # Only what is used gets compiled, at its first import. Forbidden to keep that, Python would
    # compile Streamlit, NumPy and SciPy at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    record = ENVIRONMENT / "installed.txt"
    wanted = {*lines, *extras}
    if PYTHON.exists() and record.exists():
        if wanted <= set(record.read_text(encoding="utf-8").splitlines()):
            return
    else:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    print("Installing what is needed into .venv. This takes a minute, once.", flush=True)
    options = ("--quiet", "--no-compile", "--disable-pip-version-check")
    if python("-m", "pip", "install", *options, "-r", "requirements.txt", *extras):
        sys.exit("The installation failed, for the reason that pip gives above.")
    record.write_text("\n".join(sorted(wanted)), encoding="utf-8")


def require_python() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Python 3.11 or later is needed, and this is {sys.version.split()[0]}.")


def main() -> None:
    require_python()
    set_up()
    arguments = ("-m", "likelihood.launcher", *sys.argv[1:])
    if os.name == "nt":
        sys.exit(python(*arguments))
    # The server takes this process over, so that whatever stops the script stops the server.
    os.chdir(ROOT)
    os.execv(PYTHON, [PYTHON, *arguments])


if __name__ == "__main__":
    main()
