"""The geometry of falling blocks. A cell is (row, column), and a shape is rows of text, such as `.#./###`."""

ROWS, COLUMNS = 20, 10
POINTS = {0: 0, 1: 100, 2: 300, 3: 700, 4: 1500}  # for the lines that one piece clears


def cells_of(rows):
    return {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "#"}


def draw(cells, rows, columns):
    return "/".join("".join("#" if (r, c) in cells else "." for c in columns) for r in rows)


def shape_of(cells):
    rows, columns = zip(*cells, strict=True)
    return draw(cells, range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))


def turned(shape, quarters=1):
    """Clockwise."""
    for _ in range(quarters):
        shape = "/".join(map("".join, zip(*reversed(shape.split("/")), strict=True)))
    return shape


def piece_and_pile(well):
    """A piece can be told from the pile while two empty rows lie between them. One may be a cleared line."""
    gap = max((r for r in range(1, ROWS) if "#" not in well.rows[r - 1] + well.rows[r]), default=0)
    cells = cells_of(well.rows)
    piece = {(r, c) for r, c in cells if r < gap}
    return piece, cells - piece


def dropped(shape, column, pile):
    """The cells on which it comes to rest."""
    cells = {(r, column + c) for r, c in cells_of(shape.split("/"))}
    while all(r + 1 < ROWS and (r + 1, c) not in pile for r, c in cells):
        cells = {(r + 1, c) for r, c in cells}
    return cells


def cleared(pile):
    """What is left once the full rows have gone, and how many they were."""
    full = [r for r in range(ROWS) if all((r, c) in pile for c in range(COLUMNS))]
    return {(r + sum(line > r for line in full), c) for r, c in pile if r not in full}, len(full)


def best_place(shape, pile):
    """The shape and column that fit low and snugly, and leave the fewest holes."""

    def merit(place):
        cells = dropped(*place, pile)
        holes = sum(r + 1 < ROWS and (r + 1, c) not in cells | pile for r, c in cells)
        snug = sum((r, side) in pile or side in (-1, COLUMNS) for r, c in cells for side in (c - 1, c + 1))
        return sum(r for r, _ in cells) + 3 * snug - 12 * holes

    shapes = [turned(shape, quarters) for quarters in range(4)]
    return max(
        ((each, c) for each in shapes for c in range(COLUMNS + 1 - len(each.split("/")[0]))), key=merit
    )
