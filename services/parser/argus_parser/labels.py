"""The meaning of the columns in the parser's scores."""

from argus.v1 import graph_pb2 as pb

OUTSIDE, BEGIN, INSIDE = TAGS = range(3)
KINDS = (pb.COMPONENT_KIND_MAJOR_CLAIM, pb.COMPONENT_KIND_CLAIM, pb.COMPONENT_KIND_PREMISE)
THESIS, CLAIM, PREMISE = range(len(KINDS))
MIN_WORDS, MAX_WORDS = 3, 100  # in a component, counting marks of punctuation
REACH = 12  # a premise's head is at most this many components away
