"""Encoders: a Document and the words that are present go in, and the network's input comes out."""
