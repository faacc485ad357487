"""The server's own errors, and the status and one-line reason that any error is answered with."""

import logging

from anyio import BrokenWorkerProcess
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException

from minesweeper.engine.errors import InputError, MinesweeperError

STATUSES = {
    400: "The body cannot be read: it is not UTF-8, or is nested too deeply.",
    404: "There is no such lesson or game, or the game was abandoned and has expired.",
    409: (
        "The game is over, not over yet, not won or already named; or other moves kept getting in "
        "first, and this one can be sent again."
    ),
    413: "The body is too large.",
    422: "A field is missing or wrong, or the move or board is not possible.",
    429: "Too many requests. Retry-After says how many seconds to wait.",
    503: "The database is not answering, or too much slow work is waiting. Send it again.",
}
HANDLED = (
    HTTPException,
    RequestValidationError,
    MinesweeperError,
    SQLAlchemyError,
    BrokenWorkerProcess,
)

_STILL_BUSY = "earlier requests are still waiting for it; another program may have locked it"
_log = logging.getLogger("uvicorn.error")


class Refused(HTTPException):
    def __init__(self, status: int, reason: str, retry_after: int = 0) -> None:
        super().__init__(status, reason, {"Retry-After": str(retry_after)} if retry_after else None)


def as_http(error: Exception) -> HTTPException:
    match error:
        case HTTPException(__cause__=RecursionError()):
            return HTTPException(400, "the body is nested too deeply")
        case HTTPException(__cause__=UnicodeError()):
            return HTTPException(400, "the body is not UTF-8 text")
        case HTTPException(__cause__=ValueError()):
            return HTTPException(400, "a number in the body has too many digits")
        case HTTPException():
            return error
        case RequestValidationError():
            return HTTPException(422, _first_problem(error))
        case InputError():
            return HTTPException(422, str(error))
        case BrokenWorkerProcess():
            return HTTPException(503, "the work was interrupted: try again")
        case SQLAlchemyError():
            cause = _STILL_BUSY if isinstance(error, PoolTimeout) else getattr(error, "orig", error)
            _log.error("The database failed: %s", cause)
            return HTTPException(503, "the database is not answering: try again shortly")
    _log.error("%s", error)
    return HTTPException(500, str(error))  # a fault in the server's game_logic.py


def _first_problem(error: RequestValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return f"the body is not valid JSON: {problem['ctx']['error']}"
    if problem["loc"] == ("body",):
        return "the body must be a JSON object, sent with Content-Type: application/json"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{problem['loc'][-1]!s:.40}: {message[0].lower()}{message[1:]}"
