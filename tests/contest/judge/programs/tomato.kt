// Remembers only the last ripe tomato that it reads.
fun main() {
    val (columns, rows) = readLine()!!.split(" ").map { it.toInt() }
    val box = Array(rows) { readLine()!!.split(" ").map { it.toInt() }.toIntArray() }
    var front = listOf<Pair<Int, Int>>()
    for (y in 0 until rows) for (x in 0 until columns) if (box[y][x] == 1) front = listOf(y to x)
    var days = 0
    while (true) {
        front = front.flatMap { (y, x) ->
            listOf(y - 1 to x, y + 1 to x, y to x - 1, y to x + 1)
                .filter { (b, a) -> box.getOrNull(b)?.getOrNull(a) == 0 }
                .onEach { (b, a) -> box[b][a] = 1 }
        }
        if (front.isEmpty()) break
        days++
    }
    println(if (box.any { 0 in it }) -1 else days)
}
