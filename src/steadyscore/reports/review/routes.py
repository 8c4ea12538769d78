"""The HTTP interface of a review. Handlers do not await while they use the session, so edits never interleave."""

from hmac import compare_digest
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import Field, StrictBool, ValidationError

from steadyscore.core.base_model import StrictModel
from steadyscore.core.errors import InputError
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.review.session import EditConflictError, ReviewSession
from steadyscore.reports.review.view import View, render_review_page

MAX_NOTE_CHARACTERS = 2000

_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class AnswerRequest(StrictModel):
    criterion: str
    label: StrictBool | str | None
    note: str = Field(default="", max_length=MAX_NOTE_CHARACTERS)
    revision: str


class ViewRequest(StrictModel):
    """The row to show, after at most one action."""

    index: int | None = Field(default=None, ge=0)
    """None selects the first row that needs an answer."""
    ranked: bool = False
    offset: int = 0
    find: str = ""
    answer: AnswerRequest | None = None
    undo: str | None = None


def build_application(session: ReviewSession, token: str, port: int) -> web.Application:
    allowed_hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    @web.middleware
    async def authorize_request(request: web.Request, handler: Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host not in allowed_hosts:
            raise web.HTTPForbidden(text=f"The Host header must be 127.0.0.1:{port} or localhost:{port}.")
        if origin != f"http://{host}" and (origin is not None or request.method != "GET"):
            raise web.HTTPForbidden(text=f"The Origin header must be http://{host}.")
        if not compare_digest(request.query.get("token", "").encode(errors="replace"), token.encode()):
            raise web.HTTPForbidden(text="The token is missing or wrong: open the URL that `review` printed.")
        response = await handler(request)
        response.headers.update(_RESPONSE_HEADERS)
        return response

    async def get_page(_request: web.Request) -> web.Response:
        return web.Response(text=render_review_page(session), content_type="text/html")

    async def post_view(request: web.Request) -> web.Response:
        try:
            view_request = ViewRequest.model_validate_json(await request.read())
        except ValidationError as error:
            problem = error.errors()[0]
            raise web.HTTPBadRequest(text=f"Invalid request at {list(problem['loc'])}: {problem['msg']}.") from None
        return _handle_view_request(session, view_request)

    application = web.Application(middlewares=[authorize_request])
    application.add_routes([web.get("/", get_page), web.post("/view", post_view)])
    return application


def _handle_view_request(session: ReviewSession, request: ViewRequest) -> web.Response:
    """A failed action is reported beside the current state of the row."""
    index = request.index
    if index is None:
        index = next((each for each in session.queue if each not in session.completed_indices), session.queue[0])
    if index >= len(session.results):
        raise web.HTTPBadRequest(text=f"The row index must be below {len(session.results):,}.")
    view = View(session, index, request.ranked and not session.is_blind)
    try:
        status, reply = 200, _run_action(view, request)
    except (InputError, OSError) as error:
        status = 409 if isinstance(error, EditConflictError) else 422
        reply = {"index": index, "error": sanitize_text(str(error))}
    regions = View(session, reply["index"], view.is_ranked).render_regions()
    return web.json_response(reply | {"regions": regions}, status=status)


def _run_action(view: View, request: ViewRequest) -> dict[str, Any]:
    session = view.session
    if answer := request.answer:
        edit_id = session.set_answer(view.index, answer.criterion, answer.label, answer.note, answer.revision)
        return {"index": view.index, "edit": edit_id}
    if request.undo:
        edit = session.undo_edit(request.undo)
        return {"index": edit.index, "criterion": edit.criterion_id}
    session.synchronize()
    index = view.find_row(request.find) if request.find else view.get_neighbour(request.offset)
    if index is None:
        raise InputError(f"No row matches {request.find!r}.")
    return {"index": index}
