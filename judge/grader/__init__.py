"""The `Grader`, through which every file is graded. It joins a course, a back end, grading and feedback."""
