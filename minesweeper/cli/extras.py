"""Which packages each command needs. A test keeps these in step with pyproject.toml."""

import re
from collections.abc import Sequence

ARCADE = "arcade==3.3.3"
SANDBOX = ["componentize-py==0.25.1", "wasmtime==51.0.0", "platformdirs>=4"]
EXTRAS = {
    "window": [ARCADE],
    "web": [
        "fastapi>=0.168",
        "uvicorn>=0.58",
        "sqlalchemy>=2.0.31",
        "jinja2>=3.1",
        "limits>=5",
        "cachetools>=5.3",
    ],
    "postgres": ["psycopg[binary]>=3.2"],
    "instructor": [
        "rich>=13",
        "jinja2>=3.1",
        "cattrs>=24.1",
        "pyyaml>=6",
        "filelock>=3.13",
        *SANDBOX,
    ],
    "replays": ["ms-toollib==1.5.20"],
}
COMMUNITY_REPLAYS = (".avf", ".evf", ".rmv", ".mvf")


def requirements_for(argv: Sequence[str]) -> list[str]:
    words = [word.lower() for word in argv]
    if "-h" in words or "--help" in words:
        return []
    command = words[0] if words and not words[0].startswith("-") else "play"
    wanted = {
        "window": command == "play" or (command == "replay" and "--json" not in words),
        "web": command == "serve",
        "postgres": command == "serve" and any("postgres" in word for word in words),
        "instructor": command == "mark",
        "replays": command == "replay" and any(word.endswith(COMMUNITY_REPLAYS) for word in words),
    }
    spared = SANDBOX if "--no-sandbox" in words else []  # the way out where they have no wheels
    return [
        need for extra in EXTRAS if wanted[extra] for need in EXTRAS[extra] if need not in spared
    ]


def extra_providing(module: str | None) -> str | None:
    """The extra that an import of `module` is missing, if any."""
    name = "pyyaml" if module == "yaml" else (module or "").replace("_", "-")
    return next((extra for extra in EXTRAS if name in map(package_name, EXTRAS[extra])), None)


def package_name(requirement: str) -> str:
    return re.split(r"[\[=>]", requirement)[0]


def is_installed(requirement: str) -> bool:
    """Whether the running Python meets a requirement of the form `a==1.2` or `a>=1.2`."""
    from importlib import metadata  # slow to import, and the console needs no packages

    try:
        found = _release(metadata.version(package_name(requirement)))
    except metadata.PackageNotFoundError:
        return False
    wanted = _release(requirement.rpartition("=")[2])
    return found == wanted if "==" in requirement else found >= wanted


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
