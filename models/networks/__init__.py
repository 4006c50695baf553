"""The networks that wordshap defines itself."""
