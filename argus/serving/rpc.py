"""A handler as a gRPC method: decoding, status codes, metrics and logs."""

import asyncio
import logging
import traceback
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from argus.errors import ArgusError, InvalidInputError, OverloadedError, StatusError
from argus.serving import metrics
from argus.serving.service import Handler

_log = logging.getLogger(__name__)
_CODES: dict[type[Exception], grpc.StatusCode] = {
    InvalidInputError: grpc.StatusCode.INVALID_ARGUMENT,
    OverloadedError: grpc.StatusCode.RESOURCE_EXHAUSTED,
}


def _status(service: str, error: Exception) -> tuple[grpc.StatusCode, str]:
    if isinstance(error, StatusError):
        return error.code, str(error)
    if isinstance(error, ArgusError):
        return _CODES.get(type(error), grpc.StatusCode.INTERNAL), str(error)
    # Another library's message may quote the essay, so only the error's type and place are kept.
    _log.error(
        "%s failed with %s\n%s",
        service,
        type(error).__name__,
        "".join(traceback.format_tb(error.__traceback__)),
    )
    return grpc.StatusCode.INTERNAL, f"the {service} failed with {type(error).__name__}"


def _decode(message: type[Message], data: bytes) -> Message:
    """Done here because gRPC's own decoding reports bad bytes as the server's fault."""
    try:
        return message.FromString(data)
    except DecodeError:
        raise InvalidInputError(
            f"the request is malformed: it is not an {message.DESCRIPTOR.full_name} with its text in UTF-8"
        ) from None


def unary_method(
    service: str, method: MethodDescriptor, handler: Handler
) -> "grpc.RpcMethodHandler[Any, Any]":
    message = GetMessageClass(method.input_type)

    async def answer(data: bytes, context: grpc.aio.ServicerContext[bytes, Message]) -> Any:
        code = grpc.StatusCode.OK
        try:
            with metrics.REQUEST_DURATION.labels(service).time():
                return await handler(_decode(message, data), context.time_remaining())
        except asyncio.CancelledError:
            code = grpc.StatusCode.CANCELLED
            raise
        except Exception as error:
            code, details = _status(service, error)
            await context.abort(code, details)
        finally:
            metrics.REQUESTS.labels(service, code.name).inc()

    return grpc.unary_unary_rpc_method_handler(answer, response_serializer=lambda m: m.SerializeToString())
