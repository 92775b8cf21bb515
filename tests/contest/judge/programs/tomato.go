// Prints the day counted from 1.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var columns, rows int
	fmt.Fscan(in, &columns, &rows)
	box := make([]int, rows*columns)
	var queue []int
	for cell := range box {
		fmt.Fscan(in, &box[cell])
		if box[cell] == 1 {
			queue = append(queue, cell)
		}
	}
	last := 1
	for ; len(queue) > 0; queue = queue[1:] {
		cell := queue[0]
		last = box[cell]
		for _, move := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			y, x := cell/columns+move[0], cell%columns+move[1]
			if y >= 0 && y < rows && x >= 0 && x < columns && box[y*columns+x] == 0 {
				box[y*columns+x] = last + 1
				queue = append(queue, y*columns+x)
			}
		}
	}
	for _, value := range box {
		if value == 0 {
			last = -1
		}
	}
	fmt.Println(last)
}
