"""The ranker and the reader, as int8 ONNX graphs."""
