"""Which packages each command needs. A test keeps these in step with pyproject.toml."""

from collections.abc import Sequence

# For each extra, the requirement that provides each module.
EXTRAS = {
    "window": {"arcade": "arcade==3.3.3"},
    "web": {
        "fastapi": "fastapi>=0.115",
        "uvicorn": "uvicorn>=0.30",
        "sqlalchemy": "sqlalchemy>=2.0",
        "jinja2": "jinja2>=3.1",
        "limits": "limits>=5",
    },
    "postgres": {"psycopg": "psycopg[binary]>=3.2"},
    "instructor": {"rich": "rich>=13", "jinja2": "jinja2>=3.1"},
    "replays": {"ms_toollib": "ms-toollib==1.5.20"},
}
COMMUNITY_REPLAYS = (".avf", ".evf", ".rmv", ".mvf")


def extras_for(argv: Sequence[str]) -> list[str]:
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
    return [extra for extra, is_wanted in wanted.items() if is_wanted]
