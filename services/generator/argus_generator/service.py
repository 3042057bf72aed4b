"""The Generate RPC."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from argus.comments import place_of, plain_comment
from argus.errors import InvalidInputError
from argus.limits import MAX_COMMENTS, check_essay, check_flaws, check_graph, check_range
from argus.runtime.spec import ModelSpec
from argus.serving.stage import Stage
from argus.v1 import feedback_pb2 as pb
from argus.v1.generator_pb2 import DESCRIPTOR, GenerateRequest, GenerateResponse
from argus.v1.graph_pb2 import COMPONENT_KIND_CLAIM, Span
from argus_generator.decoding import decode
from argus_generator.draft import Draft
from argus_generator.moves import SLOTS


@dataclass(frozen=True)
class _Task:
    request: GenerateRequest
    flaw: pb.Flaw
    comment: pb.Comment  # plain, until the model has written a better one
    used_moves: set[str]  # shared by the review's flaws of this kind

    def fields(self) -> dict[str, str]:
        place = place_of(self.flaw, self.request.graph)
        return {slot: component.text for slot in SLOTS if (component := getattr(place, slot))}


class GeneratorStage(Stage[GenerateRequest, GenerateResponse]):
    spec = ModelSpec("generator", "argus_generator.model:GeneratorModel", uses_cuda=True)
    descriptor = DESCRIPTOR.services_by_name["GeneratorService"]

    @property
    def _embedding_size(self) -> int:
        return int(str(self.model.folder.manifest.config["embedding_size"]))

    def _understands(self, request: GenerateRequest) -> bool:
        return request.flaw_embedding.model.fingerprint == self.version.upstream_fingerprint

    def check(self, request: GenerateRequest) -> None:
        check_essay(request.text)
        check_graph(request.graph, len(request.text))
        check_range("the number of flaws", len(request.flaws), MAX_COMMENTS)
        check_flaws(request.flaws, request.graph)
        if self._understands(request) and len(request.flaw_embedding.values) != self._embedding_size:
            raise InvalidInputError(f"flaw_embedding must have {self._embedding_size} values")

    def process(self, requests: list[GenerateRequest]) -> list[GenerateResponse]:
        responses = [GenerateResponse(model=self.version) for _ in requests]
        # A review's second flaw of one kind waits for the second round, to be given a different move.
        rounds: dict[int, list[_Task]] = defaultdict(list)
        for request, response in zip(requests, responses, strict=True):
            response.comments.extend(
                plain_comment(flaw, request.graph, request.text) for flaw in request.flaws
            )
            if self._understands(request):
                seen: Counter[int] = Counter()
                used: dict[int, set[str]] = defaultdict(set)
                for flaw, comment in zip(request.flaws, response.comments, strict=True):
                    rounds[seen[flaw.kind]].append(_Task(request, flaw, comment, used[flaw.kind]))
                    seen[flaw.kind] += 1
        for tasks in rounds.values():
            self._write(tasks)
        return responses

    def _write(self, tasks: list[_Task]) -> None:
        drafts = [
            Draft(self.model.tokenizer, task.flaw.kind, task.fields(), task.used_moves) for task in tasks
        ]
        decode(self.model.network, drafts, [task.request.flaw_embedding.values for task in tasks])
        for task, draft in zip(tasks, drafts, strict=True):
            if draft.move and (text := draft.text()):
                task.used_moves.add(draft.move.name)
                task.comment.text, task.comment.source = text, pb.COMMENT_SOURCE_MODEL

    def example(self) -> GenerateRequest:
        request = GenerateRequest(text="trees keep streets cool")
        span = Span(end=len(request.text))
        request.graph.components.add(id="c1", kind=COMPONENT_KIND_CLAIM, span=span, text=request.text)
        request.flaws.add(kind=pb.FLAW_KIND_UNSUPPORTED_CLAIM, component_ids=["c1"])
        request.flaw_embedding.values.extend([0.0] * self._embedding_size)
        request.flaw_embedding.model.fingerprint = self.version.upstream_fingerprint
        return request
