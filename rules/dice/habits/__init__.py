"""What people type who learnt on another bot, or on none, and how it is spelt here.

Habits are consulted only where the grammar has found a fault, so none can change a valid roll.
"""
