"""What the pages share: controls, results, and the ties to the browser."""
