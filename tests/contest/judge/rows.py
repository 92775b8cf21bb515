"""A problem of our own as folders: given a grid of digits, print the sum of each row."""

GENERATOR = """\
import random, sys
random.seed(int(sys.argv[1]))
rows, columns = random.randint(3, 6), random.randint(3, 6)
print(rows, columns)
for _ in range(rows):
    print(*(random.randint(0, 9) for _ in range(columns)))
"""

CORRECT = "for _ in range(int(input().split()[0])):\n    print(sum(map(int, input().split())))\n"

VALIDATOR = r"""
#include <stdio.h>
int main() {
    int rows, columns;
    if (scanf("%d %d", &rows, &columns) != 2 || getchar() != '\n' || rows < 1 || columns < 1) return 3;
    for (int cell = 1; cell <= rows * columns; cell++) {
        int digit = getchar();
        if (digit < '0' || digit > '9' || getchar() != (cell % columns ? ' ' : '\n'))
            return fputs("FAIL expected a digit\n", stderr), 3;
    }
    return getchar() != EOF;
}
"""


def in_c(total="total + cell", ending='printf("%d\\n", total)'):
    """A solution, or with other arguments a wrong one."""
    return f"""
        #include <stdio.h>
        int main() {{
            int rows, columns, cell;
            scanf("%d %d", &rows, &columns);
            for (int row = 0; row < rows; row++) {{
                int total = 0;
                for (int x = 0; x < columns; x++) scanf("%d", &cell), total = {total};
                {ending};
            }}
        }}
    """


NO_SEVENS = in_c("total + (cell == 7 ? 0 : cell)")
WHOLE = {"generator.py": GENERATOR, "correct.c": in_c(), "validator.c": VALIDATOR}


def write(folder, files):
    """A value of None leaves its file out."""
    for name, text in files.items():
        if text is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder
