"""The options of every gRPC channel that ARGUS opens."""

import json

# Far above any valid request, so that an over-long essay gets its cause instead of the transport's refusal.
MAX_MESSAGE_BYTES = 32 * 1024 * 1024

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{}],  # every method: none has a side effect
            "retryPolicy": {
                "maxAttempts": 3,
                "initialBackoff": "0.1s",
                "maxBackoff": "1s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE"],
            },
        }
    ],
}

CHANNEL_OPTIONS = (
    ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # The default back-off grows to two minutes, and a stage that has come back would go unused that long.
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # gRPC would send essays through $http_proxy, even on their way to loopback.
    ("grpc.enable_http_proxy", 0),
)
