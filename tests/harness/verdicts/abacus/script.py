"""script.py PLUGIN FOLDER COMMAND...: goes to the folder, loads the abacus, runs the command, and unloads it."""
import _ctypes
import ctypes
import os
import sys
import time

os.chdir(sys.argv[2])
plugin = ctypes.CDLL(sys.argv[1])
plugin.register_abacus()
words = [word.encode() for word in [sys.argv[0], *sys.argv[3:]]]
code = plugin.sametick_main(len(words), (ctypes.c_char_p * len(words))(*words))
_ctypes.dlclose(plugin._handle)
time.sleep(0.12)  # Long enough for a heartbeat.
sys.exit(code)
