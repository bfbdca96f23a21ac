"""Features of heart, skin and wrist signals, each brought to one value a second."""
