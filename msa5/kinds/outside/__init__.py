"""Studies made elsewhere, such as a variable gauge's R&R. msa5 encloses them as stated, and computes nothing."""
