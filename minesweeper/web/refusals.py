"""Turns an error into a reply with a one-line reason: JSON from the API, otherwise a page."""

import logging
from collections.abc import Mapping

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.web.errors import Conflict, NoSuchGame, TooManyRequests
from minesweeper.web.pages import render

HANDLED = (HTTPException, RequestValidationError, MinesweeperError, SQLAlchemyError)

_log = logging.getLogger("uvicorn.error")


async def refuse(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(__cause__=RecursionError()):
            return _reply(request, 400, "the body is nested too deeply")
        case HTTPException(__cause__=UnicodeError()):
            return _reply(request, 400, "the body is not UTF-8 text")
        case HTTPException(__cause__=ValueError()):
            return _reply(request, 400, "a number in the body has too many digits")
        case HTTPException():
            return _reply(request, error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return _reply(request, 422, _first_problem(error))
        case NoSuchGame():
            return _reply(request, 404, str(error))
        case Conflict():
            return _reply(request, 409, str(error))
        case TooManyRequests():
            return _reply(request, 429, str(error), {"Retry-After": str(error.seconds)})
        case InputError():
            return _reply(request, 422, str(error))
        case SQLAlchemyError():
            _log.error("The database failed: %s", getattr(error, "orig", error))
            return _reply(request, 503, "the database is not answering: try again shortly")
    _log.error("%s", error)
    return _reply(request, 500, str(error))  # a fault in the server's game_logic.py


def _reply(
    request: Request, status: int, reason: str, headers: Mapping[str, str] | None = None
) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": reason}, status, headers)
    page = render("refused", reason=reason, status=status)
    page.status_code = status
    page.headers.update(headers or {})
    return page


def _first_problem(error: RequestValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return f"the body is not valid JSON: {problem['ctx']['error']}"
    if problem["loc"] == ("body",):
        return "the body must be a JSON object, sent with Content-Type: application/json"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{problem['loc'][-1]!s:.40}: {message[0].lower()}{message[1:]}"
