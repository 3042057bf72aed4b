"""The parser service: essay to argument graph."""
