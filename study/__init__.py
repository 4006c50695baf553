"""The shipped models scored on the whole test split."""
