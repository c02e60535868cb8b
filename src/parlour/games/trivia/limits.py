"""These are the limits on a question, whether it is read from a file or written in the editor."""

MOST_ANSWERS, MOST_TYPED_ANSWERS = 6, 20
LONGEST_QUESTION, LONGEST_ANSWER, LONGEST_EXPLANATION = 400, 150, 1000
SHORTEST_TIME, LONGEST_TIME = 5, 300
