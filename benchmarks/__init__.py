"""Speed and memory measurements, and the harness that runs WEKA beside the package."""
