"""Checks that a simulation reaches the same state on every tick, every time. The manual is docs/python.md.

verify, verify_env   check a class with `tick`, or a Gymnasium environment, in one call
main                 gives a script all of sametick's commands, for scenario files and goldens
Recorder             records a game from its own loop
"""

from ._driven import Run, main
from ._native import Error
from ._one_call import VerificationError, verify, verify_env
from ._recorder import Recorder

__all__ = ["Error", "Recorder", "Run", "VerificationError", "main", "verify", "verify_env"]
