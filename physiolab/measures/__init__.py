"""From signals to numbers: windows, their quality, and the features that are computed from them."""
