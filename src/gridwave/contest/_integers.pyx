"""The loops of the integer reader.

They work on plain text (see text.py). A word is a run of bytes between separators. A bytes object always
ends with a hidden NUL, which is neither a separator, a sign nor a digit, so a loop over any of those stops
at the end of the text without a test of its own.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t

ctypedef fused value_t:
    int8_t
    int32_t
    int64_t

cdef uint8_t separator
cdef uint8_t IS_SEPARATOR[256]
for separator in b' \t\n\v\f,;"':
    IS_SEPARATOR[separator] = True

# One more digit cannot overflow a number below this. That leaves room for 10^18, the largest limit.
cdef int64_t HUGE = 900_000_000_000_000_000


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return c'0' <= byte <= c'9'


cdef inline Py_ssize_t word_start(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    while IS_SEPARATOR[text[at]]:
        at += 1
    return at


cdef inline Py_ssize_t word_end(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    while text[at] and not IS_SEPARATOR[text[at]]:
        at += 1
    return at


cdef const uint8_t* checked(bytes text, Py_ssize_t start) except NULL:
    if not 0 <= start <= len(text):
        raise IndexError(f"offset {start} is outside the text")
    return <const uint8_t*>PyBytes_AS_STRING(text)


def scan(bytes text not None, Py_ssize_t start, value_t[::1] out, int64_t low, int64_t high):
    """Fill `out`, stopping early at the end or at a word that is no integer from `low` to `high`.

    Return how many were read, and the offset of the next word.
    """
    cdef const uint8_t* data = checked(text, start)
    cdef Py_ssize_t count = 0, size = out.shape[0], word = word_start(data, start), at
    cdef int64_t value, negative
    with nogil:
        while count < size:
            # Signs come at random among the cells, so they are counted in, not branched on.
            negative = data[word] == c'-'
            at = word + negative
            if not is_digit(data[at]):
                if data[word] != c'+' or not is_digit(data[word + 1]):
                    break
                at += 1
            value = data[at] - c'0'
            at += 1
            while is_digit(data[at]) and value < HUGE:
                value = 10 * value + (data[at] - c'0')
                at += 1
            value *= 1 - 2 * negative
            if value < low or value > high:
                break
            if IS_SEPARATOR[data[at]]:
                word = word_start(data, at + 1)
            elif data[at] == 0:
                word = at
            else:
                break
            out[count] = <value_t>value
            count += 1
    return count, word


def find_word(bytes text not None, Py_ssize_t start, Py_ssize_t index):
    """The start and end of word number `index`, counting from 0 at `start`. Past the last, it is empty."""
    cdef const uint8_t* data = checked(text, start)
    cdef Py_ssize_t at = word_start(data, start)
    with nogil:
        while index > 0 and data[at]:
            at = word_start(data, word_end(data, at))
            index -= 1
    return at, word_end(data, at)


cdef struct Line:
    Py_ssize_t end  # where the next line that is not blank has its first word
    Py_ssize_t words
    Py_ssize_t digits
    Py_ssize_t runs  # the words of several digits


cdef Line measure_line(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    """Count from the word at `at` to the end of its line."""
    cdef Line line = Line(0, 0, 0, 0)
    cdef Py_ssize_t digits
    cdef bint ended = False
    while text[at] and not ended:
        digits = 0
        while text[at] and not IS_SEPARATOR[text[at]]:
            digits += is_digit(text[at])
            at += 1
        line.words += 1
        line.digits += digits
        line.runs += digits > 1
        while IS_SEPARATOR[text[at]]:
            ended |= text[at] == c'\n'
            at += 1
    line.end = at
    return line


def census(bytes text not None, Py_ssize_t start):
    """The words and the digits from `start` on, and whether a line mixes runs of digits with single ones."""
    cdef const uint8_t* data = checked(text, start)
    cdef Py_ssize_t at = word_start(data, start), words = 0, digits = 0
    cdef bint mixed = False
    cdef Line line
    with nogil:
        while data[at]:
            line = measure_line(data, at)
            words += line.words
            digits += line.digits
            mixed |= 0 < line.runs < line.words
            at = line.end
    return words, digits, mixed


def skip_rows(bytes text not None, Py_ssize_t start, Py_ssize_t rows, Py_ssize_t width):
    """Pass up to `rows` lines of `width` words each.

    Return how many were passed, the offset of the next word, and how many words its line has.
    """
    cdef const uint8_t* data = checked(text, start)
    cdef Py_ssize_t at = word_start(data, start), passed = 0
    cdef Line line = measure_line(data, at)
    with nogil:
        while passed < rows and line.words == width:
            passed += 1
            at = line.end
            line = measure_line(data, at)
    return passed, at, line.words


def spread_digits(bytes text not None, Py_ssize_t start):
    """The text with a space after each digit from `start` on. No line changes its number."""
    cdef const uint8_t* data = checked(text, start)
    cdef Py_ssize_t at, size = len(text), length = size
    for at in range(start, size):
        length += is_digit(data[at])
    cdef bytes spread = PyBytes_FromStringAndSize(NULL, length)
    cdef char* target = PyBytes_AS_STRING(spread)
    with nogil:
        for at in range(size):
            target[0] = <char>data[at]
            target += 1
            if at >= start and is_digit(data[at]):
                target[0] = c' '
                target += 1
    return spread
