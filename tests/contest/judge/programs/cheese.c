/* usage: cheese FAULT */
#include "fault.h"

static int rows, columns, tray[100][100], air[100][100];
static const int DOWN[] = {1, -1, 0, 0, 1, 1, -1, -1}, RIGHT[] = {0, 0, 1, -1, 1, -1, 1, -1};

static void flood(int row, int column) {
    if (row < 0 || row >= rows || column < 0 || column >= columns) return;
    if (air[row][column] || tray[row][column]) return;
    air[row][column] = 1;
    for (int way = 0; way < (HAS("diagonal-air") ? 8 : 4); way++) flood(row + DOWN[way], column + RIGHT[way]);
}

int main(int count, char **arguments) {
    fault = arguments[count - 1];
    rows = next(), columns = next();
    int left = 0, hours = 0, fewest = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) left += tray[row][column] = next();
    int before = HAS("first-hour-count") ? 0 : left;
    flood(0, 0);
    while (left) {
        if (!HAS("hole-stays-closed")) memset(air, 0, sizeof air), flood(0, 0);
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < columns; column++)
                if (HAS("holes-as-air")) air[row][column] = !tray[row][column];
        static int melted[10000][2];
        int melts = 0;
        for (int row = 1; row < rows - 1; row++)
            for (int column = 1; column < columns - 1; column++) {
                int faces = 0;
                for (int way = HAS("not-from-below"); way < 4; way++)
                    faces += air[row + DOWN[way]][column + RIGHT[way]];
                if (!tray[row][column] || faces <= HAS("two-faces")) continue;
                tray[row][column] = 0;
                melted[melts][0] = row, melted[melts++][1] = column;
                if (HAS("melting-in-the-sweep")) air[row][column] = 1;
            }
        if (!melts) break;
        for (int i = 0; i < melts; i++) air[melted[i][0]][melted[i][1]] = 1;
        if (hours && !HAS("first-count")) before = left;
        if (!hours || melts < fewest) fewest = melts;
        left -= melts;
        hours++;
    }
    if (HAS("fewest-melted")) before = fewest;
    if (HAS("count-in-12-bits")) before %= 4096;
    printf("%d\n%d\n", hours, before);
}
