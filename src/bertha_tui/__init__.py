"""Everything a person or a program touches: commands, SSH and the three front ends."""
