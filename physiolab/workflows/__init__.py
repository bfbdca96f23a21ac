"""What the fronts ask for, each with one owner: a session, a training job, a withdrawal."""
