"""Running a long computation in pieces, on threads or on a cluster."""
