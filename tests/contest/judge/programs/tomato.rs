// Takes the header for the rows and then the columns.
use std::collections::VecDeque;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<i32>().unwrap());
    let (rows, columns) = (numbers.next().unwrap(), numbers.next().unwrap());
    let mut cells: Vec<i32> = numbers.collect();
    let mut queue: VecDeque<(i32, i32)> =
        (0..rows * columns).filter(|&cell| cells[cell as usize] == 1).map(|cell| (cell, 0)).collect();
    let mut days = 0;
    while let Some((cell, day)) = queue.pop_front() {
        days = day;
        for (down, right) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let (y, x) = (cell / columns + down, cell % columns + right);
            if (0..rows).contains(&y) && (0..columns).contains(&x) && cells[(y * columns + x) as usize] == 0 {
                cells[(y * columns + x) as usize] = 1;
                queue.push_back((y * columns + x, day + 1));
            }
        }
    }
    println!("{}", if cells.contains(&0) { -1 } else { days });
}
