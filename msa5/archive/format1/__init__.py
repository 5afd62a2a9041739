"""The reader for reports and packages of release 1.0. It is frozen.

Format 1 does not attach its text, so this package knows what that release printed and how it judged. It repeats some
logic of the agreement study on purpose, and uses none of its code, wording or templates: those move on, and this
must not.
"""
