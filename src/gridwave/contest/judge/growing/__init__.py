"""Grow small inputs to the limits that a validator accepts: shrinking in reverse.

1. `layout` infers from small, legal examples which numbers count which lines and words.
2. `learning` finds what each word of a line may be. It asks the validator for the range of a number by
   putting an absurd one in its place, and takes from the examples what all of them obey,
   such as sorted order.
3. `writing` writes an input of given sizes, with its values in a given style. `values` and `grids` make them.
4. `search` finds the largest sizes that the validator accepts, and then each style that it accepts there.

Every step guesses. Only the validator says what is legal, so a wrong guess costs a case, and never a verdict.
"""
