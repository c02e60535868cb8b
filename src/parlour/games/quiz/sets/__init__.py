"""Quiz sets are quizzes that players write or upload for themselves. Each is kept as a draft."""
