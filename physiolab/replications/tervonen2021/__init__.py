"""The features of Tervonen, Pettersson and Mäntyjärvi (2021), and ours that use only the past."""
