# This room needs no library of its own.
