"""Runs a command with its stdout on a terminal that has been stopped, as by Ctrl-S. It keeps this process's id."""

import os
import sys
import termios

controller, terminal = os.openpty()
termios.tcflow(terminal, termios.TCOOFF)
os.set_inheritable(controller, True)
os.dup2(terminal, 1)
os.execvp(sys.argv[1], sys.argv[1:])
