"""A student's work, however it arrives: in folders, in archives, or in a course site's download."""
