"""The tables of a training run. Each figure is drawn from one of them."""
