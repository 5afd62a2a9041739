"""The analytic method: a gauge's bias and repeatability at its limits, from parts of known value."""
