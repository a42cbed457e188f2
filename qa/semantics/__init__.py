"""Semantic graphs of questions and sentences, merged over anaphors and matched."""
