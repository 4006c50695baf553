"""Backends: inputs go in, and raw outputs come out. They see to devices, batches and gradients."""
