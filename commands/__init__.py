"""One module for each command: its flags, what it calls, and what it prints.

A command imports heavy libraries only when it runs, so that ``--help`` is quick.
"""
