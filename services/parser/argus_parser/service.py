"""The Parse RPC."""

from argus.limits import check_essay
from argus.runtime.spec import ModelSpec
from argus.serving.stage import Stage
from argus.text.essay import normalise
from argus.v1.model_pb2 import Vector
from argus.v1.parser_pb2 import DESCRIPTOR, ParseRequest, ParseResponse
from argus_parser.parser import Parser


class ParserStage(Stage[ParseRequest, ParseResponse]):
    spec = ModelSpec("parser", "argus_parser.model:ParserModel", uses_cuda=True)
    descriptor = DESCRIPTOR.services_by_name["ParserService"]

    def check(self, request: ParseRequest) -> None:
        check_essay(request.text, request.prompt)

    def process(self, requests: list[ParseRequest]) -> list[ParseResponse]:
        parser = Parser(self.model.network, self.model.tokenizer, windows_per_call=self.batch_size)
        return [
            ParseResponse(
                graph=parse.graph,
                essay_vector=Vector(values=parse.vector, model=self.version),
                model=self.version,
            )
            for parse in parser.parse([normalise(request.text, request.prompt) for request in requests])
        ]

    def example(self) -> ParseRequest:
        return ParseRequest(
            text="I believe that towns should plant more trees, because trees keep streets cool."
        )
