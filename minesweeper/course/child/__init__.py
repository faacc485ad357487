"""What runs inside the child process, next to the student's code.

It calls the functions and reports what they did. It is never told the right answers.
It starts once for every file that is checked, so it imports as little as it can.
"""
