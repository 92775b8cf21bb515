"""Grow small inputs to the limits that a validator accepts: shrinking in reverse.

1. `layout` infers from small, legal examples which numbers count which lines and words.
2. `learning` finds what each word of a line may be. It asks the validator for the range of a number by
   putting an absurd one in its place, and takes from the examples what all obey, such as sorted order.
3. `writing` writes an input of given sizes, with its values in a given style. `values` and `grids` make them.
4. `search` finds the largest sizes that the validator accepts, and then each style that it accepts there.

The words of this package:

    example   a small legal input, from the folder's files or generators
    part      one line, or a counted run of like lines; a *block* is what a part covers in one example
    turn      one pass through the parts that repeat, which is one test of an input with several
    form      one kind of line: a *head* of words with a meaning each, and perhaps a list, the *tail*
    field     one word of a head, or the whole tail, wherever it occurs
    run       the values of a field that belong together: one list, or one column of a block
    size      a field that decides how long the input is, such as N
    style     how the other fields get their values: random, high, low and so on
    recipe    the sizes and styles from which one input is written

Every step guesses. Only the validator says what is legal, so a wrong guess costs a case, and never a verdict.
"""
