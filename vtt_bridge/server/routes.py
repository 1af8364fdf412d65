"""What the port answers over plain HTTP."""

from http import HTTPStatus

import orjson
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from vtt_protocol.codecs import CODECS

SOCKET_PATH = "/ws"


def route(connection: ServerConnection, request: Request, healthy: bool) -> Response | None:
    """Return None to go on with the websocket handshake."""
    path = request.path.partition("?")[0]
    if path == SOCKET_PATH:
        offered = ",".join(request.headers.get_all("Sec-WebSocket-Protocol")).replace(" ", "").split(",")
        if CODECS.keys().isdisjoint(offered):
            return connection.respond(
                HTTPStatus.BAD_REQUEST, f"open a websocket with the subprotocol {' or '.join(CODECS)}\n"
            )
        return None
    if path != "/health":
        return connection.respond(HTTPStatus.NOT_FOUND, f"vtt-bridge serves {SOCKET_PATH} and /health\n")
    status = HTTPStatus.OK if healthy else HTTPStatus.SERVICE_UNAVAILABLE
    response = connection.respond(status, orjson.dumps({"status": "ok" if healthy else "unavailable"}).decode())
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "application/json"
    # It holds no secret, and a tabletop's page on another origin needs to read it.
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["Cache-Control"] = "no-store"
    return response
